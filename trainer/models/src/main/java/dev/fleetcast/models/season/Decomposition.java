package dev.fleetcast.models.season;

import dev.fleetcast.models.Series;
import dev.fleetcast.models.numeric.MovingAverage;
import dev.fleetcast.models.numeric.Sums;
import org.jspecify.annotations.Nullable;

/** A history's scaled values and classical seasonal patterns, worked out once for many models. */
public final class Decomposition {
  /** Ratios to a value below this share of the largest mean nothing. */
  private static final double NEAR_ZERO = 1e-4;

  /** A factor that would lift a value this many times past the largest is unsafe. */
  private static final double LARGEST_LIFT = 4;

  private final Series history;
  private final double[] values;
  private final @Nullable SeasonalPattern additive;
  private final @Nullable SeasonalPattern multiplicative;

  /** Decomposes a history. With no season, or under two of them, it has no patterns. */
  public Decomposition(Series history) {
    this(history, history.seasonLength());
  }

  /** For a history whose seasons are already taken out. It has no patterns. */
  public static Decomposition ofAdjusted(Series history) {
    return new Decomposition(history, 1);
  }

  private Decomposition(Series history, int period) {
    this.history = history;
    this.values = history.scaledValues();
    if (period == 1 || values.length / 2 < period) {
      additive = null;
      multiplicative = null;
    } else {
      double[] trend = MovingAverage.extended(values, period);
      additive = SeasonalPattern.of(differences(values, trend), period, false);
      multiplicative = suitsRatios() ? safeFactors(trend, period) : null;
    }
  }

  /** The additive pattern of values that are already scaled, and hold two seasons. */
  public static SeasonalPattern offsets(double[] values, int period) {
    return SeasonalPattern.of(
        differences(values, MovingAverage.extended(values, period)), period, false);
  }

  /** The series that was decomposed. */
  public Series history() {
    return history;
  }

  /** Its scaled values. The array is shared: do not change it. */
  public double[] values() {
    return values;
  }

  /** The pattern as offsets, if there are two seasons. */
  public @Nullable SeasonalPattern additive() {
    return additive;
  }

  /** The pattern as factors, if there are two seasons and factors are safe. */
  public @Nullable SeasonalPattern multiplicative() {
    return multiplicative;
  }

  /** Whether every value is well above zero, as anything multiplicative needs. */
  public boolean suitsRatios() {
    return suitsRatios(history);
  }

  /** The same, of a history that need not be decomposed. */
  public static boolean suitsRatios(Series history) {
    return history.minimum() > NEAR_ZERO * history.maximum();
  }

  /** Whether a scaled level times each factor is positive and within reach of the history. */
  public boolean isSafe(double level, double... factors) {
    return isSafe(history, level, factors);
  }

  /** The same, of a history that need not be decomposed. */
  public static boolean isSafe(Series history, double level, double... factors) {
    double limit = LARGEST_LIFT * (history.maximum() / history.scale());
    for (double factor : factors) {
      if (!(level > 0 && factor > 0 && level * factor <= limit)) {
        return false;
      }
    }
    return true;
  }

  private static double[] differences(double[] values, double[] trend) {
    double[] differences = new double[values.length];
    for (int t = 0; t < values.length; t++) {
      differences[t] = values[t] - trend[t];
    }
    return differences;
  }

  private @Nullable SeasonalPattern safeFactors(double[] trend, int period) {
    double lowest = history.minimum() / history.scale();
    double[] ratios = new double[values.length];
    for (int t = 0; t < values.length; t++) {
      ratios[t] = values[t] / (trend[t] > lowest ? trend[t] : lowest);
    }
    SeasonalPattern factors = SeasonalPattern.of(ratios, period, true);
    double highestLevel = Sums.largest(factors.removeFrom(values));
    return isSafe(highestLevel, factors.indices()) ? factors : null;
  }
}
