package dev.fleetcast.models.arima;

import dev.fleetcast.models.numeric.Sums;
import dev.fleetcast.models.season.Stl;
import dev.fleetcast.models.statespace.Polynomials;
import dev.fleetcast.models.statespace.Solution;
import java.util.ArrayList;
import java.util.List;

/**
 * How often a series is differenced, from one period to the next and from one season to the next.
 *
 * @param period the season's length; 1 for none
 */
record Differences(int plain, int seasonal, int period) {
  private static final double[] ONCE = {1, -1};

  /** The share of the detrended variance from which Wang, Smith and Hyndman difference a season. */
  private static final double STRONG_SEASON = 0.64;

  /** From this share up to a strong season's, neither answer is reliably better. */
  private static final double DOUBTFUL_SEASON = 0.5;

  /** The 5% point of the KPSS test of a constant level. */
  private static final double KPSS_LIMIT = 0.463;

  /**
   * The tests' choice, which differences a strong season and then for as long as the level wanders.
   * After it come the rivals that the tests cannot rule out.
   */
  static List<Differences> plausible(double[] values, int period, int mostPlain, int mostSeasonal) {
    double strength = period > 1 && mostSeasonal > 0 ? seasonalStrength(values, period) : 0;
    List<Differences> plausible = new ArrayList<>();
    int highest = strength > DOUBTFUL_SEASON ? 1 : 0;
    for (int seasonal = strength > STRONG_SEASON ? 1 : 0; seasonal <= highest; seasonal++) {
      double[] rest = seasonal == 1 ? difference(values, period) : values;
      int plain = 0;
      for (; plain < mostPlain && wanders(rest); plain++) {
        rest = difference(rest, 1);
      }
      plausible.add(new Differences(plain, seasonal, period));
      if (plain == 2) {
        // A second difference carries the latest slope on for ever, on the word of a weak test.
        plausible.add(new Differences(1, seasonal, period));
      }
    }
    return plausible;
  }

  int count() {
    return plain + seasonal;
  }

  /** The first values, which have no difference. */
  int lost() {
    return plain + seasonal * period;
  }

  double[] apply(double[] values) {
    double[] rest = values.clone();
    for (int i = 0; i < count(); i++) {
      rest = difference(rest, i < plain ? 1 : period);
    }
    return rest;
  }

  /** A polynomial times these differences. */
  double[] times(double[] polynomial) {
    double[] product = polynomial;
    for (int i = 0; i < count(); i++) {
      product = Polynomials.times(product, ONCE, i < plain ? 1 : period);
    }
    return product;
  }

  private static double[] difference(double[] values, int lag) {
    double[] changes = new double[values.length - lag];
    for (int t = 0; t < changes.length; t++) {
      changes[t] = values[t + lag] - values[t];
    }
    return changes;
  }

  private static double seasonalStrength(double[] values, int period) {
    if (values.length <= 2 * period) {
      return 0;
    }
    Stl.Parts parts = new Stl(values.length, period, Stl.USUAL_WINDOW).plain(values);
    double[] rest = parts.remainder(values);
    double noise = variance(rest) + Solution.LEAST_VARIANCE;
    for (int t = 0; t < rest.length; t++) {
      rest[t] += parts.seasonal()[t];
    }
    return 1 - noise / (variance(rest) + Solution.LEAST_VARIANCE);
  }

  private static boolean wanders(double[] values) {
    int length = values.length;
    double mean = Sums.mean(values, 0, length);
    double partial = 0;
    double squares = 0;
    for (double value : values) {
      partial += value - mean;
      squares += partial * partial;
    }
    double longRun = variance(values) + Solution.LEAST_VARIANCE;
    int lags = (int) (3 * Math.sqrt(length) / 13);
    for (int lag = 1; lag <= lags; lag++) {
      double sum = 0;
      for (int t = lag; t < length; t++) {
        sum += (values[t] - mean) * (values[t - lag] - mean);
      }
      longRun += 2 * (1 - lag / (lags + 1.0)) * sum / length;
    }
    return squares > KPSS_LIMIT * longRun * length * length;
  }

  private static double variance(double[] values) {
    return Sums.squaresAbout(values, Sums.mean(values, 0, values.length)) / values.length;
  }
}
