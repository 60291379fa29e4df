package dev.fleetcast.models.learn;

import java.util.ArrayList;
import java.util.List;

/** The steps that one model of the direct strategy serves. */
record Steps(int first, int last) {
  private static final int GROWTH = 4;

  /** The ranges that reach a horizon: single steps at first, and then ever wider ones. */
  static List<Steps> upTo(int horizon, int singles) {
    List<Steps> ranges = new ArrayList<>();
    for (int last = 0; last < horizon; ) {
      int first = last + 1;
      last = last < singles ? first : (int) Math.min(horizon, (long) last * GROWTH);
      ranges.add(new Steps(first, last));
    }
    return ranges;
  }
}
