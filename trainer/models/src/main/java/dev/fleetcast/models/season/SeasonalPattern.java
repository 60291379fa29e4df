package dev.fleetcast.models.season;

import dev.fleetcast.models.numeric.Sums;

/** One index for each phase of a season, counted from the first period of the history. */
public final class SeasonalPattern {
  /** The pattern of a series with no season. */
  public static final SeasonalPattern NONE = new SeasonalPattern(new double[1], false, 0, 1);

  /** The normal quantile of a one-sided test at the 10% level. */
  private static final double CRITICAL_Z = 1.28;

  private final double[] indices;
  private final boolean multiplicative;

  /** The share of the phases' differences that noise would explain: one over the F statistic. */
  private final double noiseShare;

  private final double seasons;

  private SeasonalPattern(
      double[] indices, boolean multiplicative, double noiseShare, double seasons) {
    this.indices = indices;
    this.multiplicative = multiplicative;
    this.noiseShare = noiseShare;
    this.seasons = seasons;
  }

  /**
   * Averages by phase the values' differences from their trend, or their ratios to it. Patterns
   * drift, so the k-th season has weight k. The result is shrunk by the share that noise explains,
   * as James and Stein do.
   */
  static SeasonalPattern of(double[] detrended, int period, boolean multiplicative) {
    double[] indices = new double[period];
    double[] means = new double[period];
    double within = 0;
    for (int phase = 0; phase < period; phase++) {
      double first = detrended[phase];
      double count = 0;
      double sum = 0;
      double weighted = 0;
      double squares = 0;
      for (int t = phase; t < detrended.length; t += period) {
        double distance = detrended[t] - first;
        count++;
        sum += distance;
        weighted += count * distance;
        squares += distance * distance;
      }
      means[phase] = first + sum / count;
      indices[phase] = first + weighted / (count * (count + 1) / 2);
      within += squares - sum * sum / count;
    }
    double seasons = (double) detrended.length / period;
    double between = seasons * Sums.squaresAbout(means, Sums.mean(means, 0, period));
    // The trend takes about one degree of freedom a season, which leaves the noise (seasons - 1)
    // for each of the pattern's.
    double noise = Math.max(0, within) / (seasons - 1);
    double noiseShare = noise < between ? noise / between : 1;
    double centre = Sums.mean(indices, 0, period);
    for (int phase = 0; phase < period; phase++) {
      double offset = (1 - noiseShare) * (indices[phase] - centre);
      indices[phase] = multiplicative ? 1 + offset / centre : offset;
    }
    return new SeasonalPattern(indices, multiplicative, noiseShare, seasons);
  }

  /** The number of phases. */
  public int period() {
    return indices.length;
  }

  /** Whether the indices are factors, not offsets. */
  public boolean isMultiplicative() {
    return multiplicative;
  }

  /** A copy of the indices. */
  public double[] indices() {
    return indices.clone();
  }

  /** The index of a period, counted from the first of the history. */
  public double index(int time) {
    return indices[time % indices.length];
  }

  /** Whether the phases differ by more than noise explains, by an F test. */
  public boolean isSignificant() {
    return isSignificant(CRITICAL_Z);
  }

  /** The same test, at another normal quantile. */
  public boolean isSignificant(double criticalZ) {
    if (period() == 1) {
      return false;
    }
    // Paulson's approximation: the cube root of each side of F is nearly normal.
    double betweenVariance = 2 / (9 * (period() - 1.0));
    double withinVariance = betweenVariance / (seasons - 1);
    double root = StrictMath.cbrt(noiseShare);
    double excess = (1 - withinVariance) - (1 - betweenVariance) * root;
    return excess > criticalZ * Math.sqrt(withinVariance + betweenVariance * root * root);
  }

  /** A copy of the values with the pattern taken out. */
  public double[] removeFrom(double[] values) {
    if (this == NONE) {
      return values.clone();
    }
    double[] adjusted = new double[values.length];
    for (int start = 0; start < values.length; start += indices.length) {
      int count = Math.min(indices.length, values.length - start);
      for (int phase = 0; phase < count; phase++) {
        double value = values[start + phase];
        adjusted[start + phase] = multiplicative ? value / indices[phase] : value - indices[phase];
      }
    }
    return adjusted;
  }
}
