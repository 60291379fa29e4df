package dev.fleetcast.models.intermittent;

import dev.fleetcast.models.Series;

/**
 * How often a history was not zero.
 *
 * @param span the periods up to and including the last demand
 */
record Demands(int count, int span, int periods) {
  static Demands of(Series history) {
    int periods = history.length();
    if (history.minimum() > 0) {
      return new Demands(periods, periods, periods);
    }
    int span = periods;
    while (span > 0 && history.value(span - 1) == 0) {
      span--;
    }
    int count = 0;
    for (int t = 0; t < span; t++) {
      count += oneUnlessZero(history.value(t));
    }
    return new Demands(count, span, periods);
  }

  /** Reads the bits, because a branch on sparse demand is mispredicted half the time. */
  static int oneUnlessZero(double value) {
    return (int) (-(Double.doubleToRawLongBits(value) & Long.MAX_VALUE) >>> 63);
  }

  /** The mean interval between demands, in whole periods. */
  int interval() {
    return count == 0 ? 1 : (int) Math.rint((double) span / count);
  }

  /** Whether a tenth of the periods are zero, so that an 80% band may have to reach zero. */
  boolean areSparse() {
    return 10L * (periods - count) >= periods;
  }
}
