package dev.fleetcast.models.learn;

import dev.fleetcast.models.Ranges;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks the learners' parameters. */
final class Limits {
  static final int MOST_TREES = 10_000;
  private static final int MOST_LAGS = 400;
  private static final int LONGEST_LAG = 1_000_000;

  private Limits() {}

  static void shared(@Nullable List<Integer> lags, @Nullable List<Integer> means, int maxRows) {
    periods("lags", lags);
    periods("rolling_means", means);
    Ranges.between("max_rows", maxRows, 100, 100_000_000);
  }

  static void penalty(String name, double value) {
    if (!(value >= 0 && value <= 1e12)) {
      throw new IllegalArgumentException(name + " must be from 0 to 1e12, but is " + value);
    }
  }

  private static void periods(String name, @Nullable List<Integer> periods) {
    if (periods == null) {
      return;
    }
    long valid =
        periods.stream().filter(p -> p != null && p > 0 && p <= LONGEST_LAG).distinct().count();
    if (valid < periods.size() || valid > MOST_LAGS) {
      throw new IllegalArgumentException(
          name
              + " must be up to "
              + MOST_LAGS
              + " different numbers from 1 to "
              + LONGEST_LAG
              + ", but is "
              + periods);
    }
  }
}
