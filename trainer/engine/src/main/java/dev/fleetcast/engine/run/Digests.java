package dev.fleetcast.engine.run;

import dev.fleetcast.engine.Json;
import org.apache.commons.codec.digest.DigestUtils;

/** Short, stable names for values. */
final class Digests {
  static final int LENGTH = 12;

  private Digests() {}

  static String ofJson(Object value) {
    return DigestUtils.sha256Hex(Json.MAPPER.writeValueAsBytes(value)).substring(0, LENGTH);
  }
}
