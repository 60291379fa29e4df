package dev.fleetcast.engine;

import org.apache.commons.codec.digest.DigestUtils;

/** Short, stable names for values. */
public final class Digests {
  public static final int LENGTH = 12;

  private Digests() {}

  public static String ofJson(Object value) {
    return DigestUtils.sha256Hex(Json.MAPPER.writeValueAsBytes(value)).substring(0, LENGTH);
  }
}
