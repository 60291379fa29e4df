package dev.fleetcast.models.learn;

import java.util.ArrayList;
import java.util.List;

/** The steps that one model of the direct strategy serves: 1, 2 to 4, 5 to 16, and so on. */
record Steps(int first, int last) {
  private static final int GROWTH = 4;

  /** The ranges that reach a horizon. */
  static List<Steps> upTo(int horizon) {
    List<Steps> ranges = new ArrayList<>();
    for (long first = 1, last = 1; first <= horizon; first = last + 1, last *= GROWTH) {
      ranges.add(new Steps((int) first, (int) Math.min(last, horizon)));
    }
    return ranges;
  }

  /** The place of a step's range in that list. */
  static int rangeOf(int step) {
    int range = 0;
    for (long last = 1; last < step; last *= GROWTH) {
      range++;
    }
    return range;
  }
}
