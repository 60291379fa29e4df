package dev.fleetcast.engine.features;

import static dev.fleetcast.models.numeric.Sums.mean;

import dev.fleetcast.models.numeric.Medians;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Finds the one lasting step in a history's level, if it has one. */
final class LevelShift {
  private static final int LEAST_PERIODS = 4;
  private static final double LEAST_SIGMAS = 3;

  /** Turns the median absolute deviation of normal noise into its standard deviation. */
  private static final double SIGMA_PER_MAD = 1.4826;

  /** The periods that have a value, and those values. */
  private final int[] at;

  private final double[] values;
  private final int season;

  private LevelShift(double[] targets, Stretch fit, int seasonLength) {
    at =
        IntStream.range(Math.max(0, fit.from()), Math.min(fit.to(), targets.length))
            .filter(t -> !Double.isNaN(targets[t]))
            .toArray();
    values = Arrays.stream(at).mapToDouble(t -> targets[t]).toArray();
    // A seasonal profile from fewer cycles would take up part of the step.
    season = values.length >= 3L * seasonLength ? seasonLength : 1;
  }

  /** 0 before the step and 1 from it on, through the horizon; all 0 if there is none. */
  static double[] dummy(double[] targets, Stretch fit, int seasonLength) {
    double[] dummy = new double[fit.end() - fit.from()];
    LevelShift history = new LevelShift(targets, fit, seasonLength);
    int step = history.find();
    if (step >= 0) {
      Arrays.fill(dummy, history.at[step] - fit.from(), dummy.length, 1);
    }
    return dummy;
  }

  private int find() {
    int n = values.length;
    if (n < 2 * LEAST_PERIODS) {
      return -1;
    }
    int split = bestSplit(withoutSeason(0));
    double[] level = withoutSeason(split);
    split = bestSplit(level);
    double before = Medians.of(Arrays.copyOfRange(level, 0, split));
    double after = Medians.of(Arrays.copyOfRange(level, split, n));
    double[] distances = new double[n];
    for (int t = 0; t < n; t++) {
      distances[t] = Math.abs(level[t] - (t < split ? before : after));
    }
    boolean large = Math.abs(after - before) > LEAST_SIGMAS * SIGMA_PER_MAD * Medians.of(distances);
    return large && beatsTrend(level, split) ? split : -1;
  }

  /** Less each phase's mean distance from the level of its own side of a split, and centred. */
  private double[] withoutSeason(int split) {
    int n = values.length;
    double before = split == 0 ? 0 : mean(values, 0, split);
    double after = mean(values, split, n);
    double[] sums = new double[season];
    int[] counts = new int[season];
    for (int t = 0; t < n; t++) {
      sums[at[t] % season] += values[t] - (t < split ? before : after);
      counts[at[t] % season]++;
    }
    double[] level = new double[n];
    Arrays.setAll(level, t -> values[t] - sums[at[t] % season] / counts[at[t] % season]);
    double centre = mean(level, 0, n);
    Arrays.setAll(level, t -> level[t] - centre);
    return level;
  }

  /** The split of centred values whose two means explain most. */
  private static int bestSplit(double[] level) {
    int best = LEAST_PERIODS;
    double most = 0;
    double sum = 0;
    for (int split = 1; split <= level.length - LEAST_PERIODS; split++) {
      sum += level[split - 1];
      double explained = explained(sum, split, level.length);
      if (split >= LEAST_PERIODS && explained > most) {
        most = explained;
        best = split;
      }
    }
    return best;
  }

  private static double explained(double sumBefore, int split, int n) {
    return sumBefore * sumBefore * n / ((double) split * (n - split));
  }

  /** The halves of a steady trend differ too, but a line explains them better. */
  private boolean beatsTrend(double[] level, int split) {
    double middle = (double) Arrays.stream(at).asLongStream().sum() / at.length;
    double products = 0;
    double squares = 0;
    for (int t = 0; t < level.length; t++) {
      products += (at[t] - middle) * level[t];
      squares += (at[t] - middle) * (at[t] - middle);
    }
    return explained(mean(level, 0, split) * split, split, level.length)
        > products * products / squares;
  }
}
