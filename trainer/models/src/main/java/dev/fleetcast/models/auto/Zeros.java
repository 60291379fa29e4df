package dev.fleetcast.models.auto;

import dev.fleetcast.models.Series;

/**
 * The zeros of a history that is never negative; any other has none that count.
 *
 * @param since the periods from the first sale after the last one
 * @param launch whether nothing was sold before those
 * @param steady whether the least value of those periods is over half the largest
 */
record Zeros(int count, int length, int since, boolean launch, boolean steady) {
  /** Demand is sparse from this share of zeros on: Syntetos and Boylan's bound, roughly. */
  private static final double MANY = 0.25;

  /** Sparse sales come in clumps, so a run must be far less likely than usual tests ask. */
  private static final double TOO_LUCKY = 1e-3;

  static Zeros of(Series history) {
    int count = 0;
    int since = 0;
    boolean launch = true;
    double least = Double.MAX_VALUE;
    double most = 0;
    for (int t = 0; history.minimum() == 0 && t < history.length(); t++) {
      double value = history.value(t);
      if (value == 0) {
        count++;
        launch &= since == 0;
        since = 0;
        least = Double.MAX_VALUE;
        most = 0;
      } else if (since > 0 || history.isKnown(t)) {
        since++;
        least = Math.min(least, value);
        most = Math.max(most, value);
      }
    }
    return new Zeros(count, history.length(), since, launch, least > most / 2);
  }

  boolean areMany() {
    return count >= MANY * length;
  }

  /** Whether the sales since the last zero are too many in a row for demand that is as it was. */
  boolean haveEnded() {

    double luck = StrictMath.pow(1 - (double) count / length, since);
    return count > 0
        && (since >= 2 * Auto.FEWEST_POINTS
            ? launch || (areMany() && luck < TOO_LUCKY)
            : launch && steady && luck < TOO_LUCKY);
  }
}
