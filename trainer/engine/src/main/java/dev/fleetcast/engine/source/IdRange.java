package dev.fleetcast.engine.source;

import java.util.Comparator;

/** The ids from {@code first} to {@code last}, both included, in {@link #ORDER}. */
public record IdRange(String first, String last) {
  /** UTF-8 byte order, as databases sort. {@link String#compareTo} differs above U+FFFF. */
  public static final Comparator<String> ORDER = IdRange::compare;

  private static int compare(String left, String right) {
    int shared = Math.min(left.length(), right.length());
    for (int i = 0; i < shared; i++) {
      if (left.charAt(i) != right.charAt(i)) {
        return Integer.compare(left.codePointAt(i), right.codePointAt(i));
      }
    }
    return left.length() - right.length();
  }
}
