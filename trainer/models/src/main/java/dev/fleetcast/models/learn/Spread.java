package dev.fleetcast.models.learn;

import dev.fleetcast.models.Band;
import java.util.ArrayList;
import java.util.List;

/**
 * How far forecasts miss, as a multiple of each series' own noise. It is measured on periods that a
 * pilot model never saw, because boosted trees fit their training rows almost exactly.
 *
 * @param ratio the first step's error over the baseline's
 * @param growth how fast the variance grows, against what the level's rate implies
 * @param evidence the number of held-out errors behind the ratio
 */
record Spread(double ratio, double growth, int evidence) {
  /** For a history too short to hold any of it out. */
  static final Spread UNMEASURED = new Spread(1.5, 1, 0);

  /** A normal variable's standard deviation over its mean absolute value. */
  private static final double NORMAL = 1.2533;

  private static final double LEAST_VARIANCE_A_STEP = 0.01;
  private static final double LEAST_GROWTH = 0.1;
  private static final double MOST_GROWTH = 30;

  /** Half the width of the 80% band at a step, on the series' scale. */
  double reach(Track track, Features features, int step) {
    double doubt =
        features.global ? track.errors + Features.BORROWED_ERRORS : Math.max(1, track.errors - 1);
    double widening = Math.sqrt(1 + growth * variancePerStep(track) * (step - 1));
    return Band.studentQuantile(doubt) * NORMAL * features.unit(track) * ratio * widening;
  }

  static double variancePerStep(Track track) {
    return track.baseline.rate() * track.baseline.rate() + LEAST_VARIANCE_A_STEP;
  }

  /**
   * One series' held-out errors, in units of its noise.
   *
   * @param first the sum of the pilot's one-step errors
   * @param paired the sum of the whole history's baseline's errors in the same periods
   * @param later errors of later steps, each after the variance that its step implies
   */
  record Errors(int count, double first, double paired, List<double[]> later) {}

  /** Pools the errors of one series or many. */
  static Spread of(List<Errors> all, int horizon) {
    int count = 0;
    double first = 0;
    double paired = 0;
    List<double[]> later = new ArrayList<>();
    for (Errors errors : all) {
      count += errors.count;
      first += errors.first;
      paired += errors.paired;
      later.addAll(errors.later);
    }
    // Comparing in the same periods takes out most of the luck of which were held out.
    double ratio = (first + 1) / (paired + 1);
    if (later.isEmpty() || first == 0) {
      return new Spread(ratio, 1, count);
    }
    double trust = count / (count + (double) horizon);
    return new Spread(ratio, StrictMath.pow(growth(later, first / count), trust), count);
  }

  /** The growth at which later errors, over their widening, are as large as first ones. */
  private static double growth(List<double[]> later, double firstError) {
    double low = LEAST_GROWTH;
    double high = MOST_GROWTH;
    for (int round = 0; round < 8; round++) {
      double middle = Math.sqrt(low * high);
      double sum = 0;
      for (double[] error : later) {
        sum += error[1] / Math.sqrt(1 + middle * error[0]);
      }
      if (sum > firstError * later.size()) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return Math.sqrt(low * high);
  }
}
