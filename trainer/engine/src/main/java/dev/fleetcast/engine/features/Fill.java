package dev.fleetcast.engine.features;

import java.util.Arrays;

/** Stands in for a covariate's missing values, from what one fit may know. */
final class Fill {
  private Fill() {}

  /**
   * Replaces each NaN before {@code end}. A flag or a category takes the history's commonest value,
   * since a promotion does not go on just because a row is absent. Any other number keeps its last
   * value, and has its first one until then. With no value at all it is 0.
   */
  static void gaps(double[] values, int history, int end, boolean category) {
    int gap = 0;
    while (gap < end && !Double.isNaN(values[gap])) {
      gap++;
    }
    if (gap == end) {
      return;
    }
    boolean discrete = category || isFlag(values, history);
    double standIn = discrete ? commonest(values, history) : firstKnown(values, end);
    for (int t = gap; t < end; t++) {
      if (Double.isNaN(values[t])) {
        values[t] = discrete || t == 0 ? standIn : values[t - 1];
      }
    }
  }

  /** Continues a history with its last season, or its last value if it has no whole season. */
  static void ahead(double[] values, int history, int seasonLength) {
    int back = history >= seasonLength ? seasonLength : 1;
    for (int t = history; t < values.length; t++) {
      values[t] = t == 0 ? 0 : values[t - back];
    }
  }

  private static boolean isFlag(double[] values, int history) {
    boolean any = false;
    for (int t = 0; t < history; t++) {
      if (values[t] == 0 || values[t] == 1) {
        any = true;
      } else if (!Double.isNaN(values[t])) {
        return false;
      }
    }
    return any;
  }

  private static double firstKnown(double[] values, int end) {
    return Arrays.stream(values, 0, end).filter(v -> !Double.isNaN(v)).findFirst().orElse(0);
  }

  /** The smallest wins a tie. */
  private static double commonest(double[] values, int history) {
    double[] sorted = Arrays.copyOf(values, history);
    Arrays.sort(sorted);
    double best = 0;
    int longest = 0;
    for (int t = 0, run = 0; t < history && !Double.isNaN(sorted[t]); t++) {
      run = t > 0 && sorted[t] == sorted[t - 1] ? run + 1 : 1;
      if (run > longest) {
        longest = run;
        best = sorted[t];
      }
    }
    return best;
  }
}
