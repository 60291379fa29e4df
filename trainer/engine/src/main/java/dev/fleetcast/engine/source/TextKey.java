package dev.fleetcast.engine.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.apache.commons.codec.digest.MurmurHash3;

/**
 * A category's text as a finite double, so that rows stay numbers on their way to the grid and a
 * reader needs no dictionary. It holds 62 bits of a hash, and means nothing else.
 */
public final class TextKey {
  /** The key of an empty or NULL text. */
  public static final double EMPTY = of("");

  private TextKey() {}

  public static double of(String text) {
    byte[] utf8 = text.getBytes(UTF_8);
    return of(utf8, 0, utf8.length);
  }

  static double of(byte[] utf8, int from, int to) {
    return Double.longBitsToDouble(MurmurHash3.hash128x64(utf8, from, to - from, 0)[0] >>> 2);
  }
}
