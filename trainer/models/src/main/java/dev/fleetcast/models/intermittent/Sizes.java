package dev.fleetcast.models.intermittent;

import dev.fleetcast.models.Series;
import java.util.Arrays;

/**
 * What one period may bring: nothing, or else one of the latest demands. Every quantile is zero or
 * a value that was seen, so counts get whole numbers and packs get whole packs.
 */
final class Sizes {
  private static final int REMEMBERED = 30;
  private static final double TAIL = 0.1;

  private final double[] sorted = new double[REMEMBERED];
  private final int count;
  private final int negatives;
  private final double chance;

  /** The share of the latest periods that had a demand. */
  private final double frequency;

  /** The chance of a demand is the one at which these sizes average to the scaled {@code rate}. */
  Sizes(Series history, double rate) {
    double inverse = 1 / history.scale();
    int found = 0;
    int periods = 0;
    for (int t = history.length() - 1; t >= 0 && found < REMEMBERED; t--) {
      if (history.isKnown(t)) {
        sorted[found] = history.value(t);
        found += Demands.oneUnlessZero(sorted[found]);
        periods++;
      }
    }
    Arrays.sort(sorted, 0, found);
    double sum = 0;
    int below = 0;
    for (int i = 0; i < found; i++) {
      sum += sorted[i] * inverse;
      below += sorted[i] < 0 ? 1 : 0;
    }
    count = found;
    negatives = below;
    // Returns cancel sales, and then the rate says nothing of how often either comes.
    boolean byRate = history.minimum() >= 0 && sum > 0;
    frequency = (double) found / periods;
    chance = byRate ? Math.min(1, rate * found / sum) : frequency;
  }

  /** The 10th percentile, in the history's units. */
  double lower() {
    // A high rate may come of large demands. While zeros are common, the next may be one.
    return quantile(TAIL, Math.min(chance, frequency));
  }

  /** The 90th percentile. */
  double upper() {
    return quantile(1 - TAIL, chance);
  }

  private double quantile(double below, double ofDemand) {
    if (below * count < ofDemand * negatives) {
      return sorted[(int) (below / ofDemand * count)];
    }
    double above = 1 - below;
    if (above * count < ofDemand * (count - negatives)) {
      return sorted[count - 1 - (int) (above / ofDemand * count)];
    }
    return 0;
  }
}
