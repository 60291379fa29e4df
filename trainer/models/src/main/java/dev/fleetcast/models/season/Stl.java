package dev.fleetcast.models.season;

import dev.fleetcast.models.numeric.Medians;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Seasonal-trend decomposition by loess (Cleveland and others, 1990), with the other windows and
 * the jumps that the paper suggests. Time is linear in the length, whatever the period. An instance
 * keeps its weights for any values of one length, and serves one thread.
 */
public final class Stl {
  /** The seasons over which a phase is smoothed, unless there is a reason for another number. */
  public static final int USUAL_WINDOW = 11;

  private static final int PLAIN_PASSES = 2;
  private static final int ROBUST_PASSES = 16;

  /** A remainder of this many times the median one has no weight in a robust pass. */
  private static final double OUTLYING = 6;

  private final int length;
  private final int period;

  /** For the phases that have a value in the last, partial season, and for the others. */
  private final Loess longPhases;

  private final Loess shortPhases;
  private final Loess lowPass;
  private final Loess trendSmoother;

  /** Two parts of a series; the rest is its remainder. The caller owns the arrays. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Parts(double[] trend, double[] seasonal) {
    /** What the parts leave of the values. */
    public double[] remainder(double[] values) {
      double[] remainder = new double[values.length];
      for (int t = 0; t < remainder.length; t++) {
        remainder[t] = values[t] - trend[t] - seasonal[t];
      }
      return remainder;
    }
  }

  /**
   * Prepares for two seasons or more.
   *
   * @param period at least 2
   * @param window the odd number of seasons, at least 3, over which a phase is smoothed
   */
  public Stl(int length, int period, int window) {
    if (period < 2 || length / 2 < period || window < 3 || window % 2 == 0) {
      throw new IllegalArgumentException(
          "STL needs two seasons and an odd window, but has %d points, period %d and window %d"
              .formatted(length, period, window));
    }
    this.length = length;
    this.period = period;
    longPhases = new Loess(length / period + 1, window, false);
    shortPhases = new Loess(length / period, window, false);
    lowPass = new Loess(length, period | 1, true);
    trendSmoother = new Loess(length, (int) Math.ceil(1.5 * period / (1 - 1.5 / window)) | 1, true);
  }

  /** Decomposes finite values of the length that it was prepared for. */
  public Parts plain(double[] values) {
    Parts parts = new Parts(new double[length], new double[length]);
    for (int pass = 0; pass < PLAIN_PASSES; pass++) {
      refine(parts, values, null);
    }
    return parts;
  }

  /** As {@link #plain}, but outliers stay in the remainder. It costs about twenty times as much. */
  public Parts robust(double[] values) {
    Parts parts = new Parts(new double[length], new double[length]);
    refine(parts, values, null);
    for (int pass = 1; pass < ROBUST_PASSES; pass++) {
      refine(parts, values, trust(parts.remainder(values)));
    }
    return parts;
  }

  /** The share that each value has in its own seasonal part, in a plain decomposition. */
  double[] leverages() {
    double[] leverages = new double[length];
    int longOnes = length % period;
    for (int season = 0, start = 0; start < length; season++, start += period) {
      Arrays.fill(leverages, start, start + longOnes, longPhases.leverage(season));
      if (season < length / period) {
        Arrays.fill(leverages, start + longOnes, start + period, shortPhases.leverage(season));
      }
    }
    return leverages;
  }

  private void refine(Parts parts, double[] values, double @Nullable [] trust) {
    double[] trend = parts.trend();
    double[] seasonal = parts.seasonal();
    double[] cycle = smoothPhases(values, trend, trust);
    // Whatever is slow in the smoothed phases belongs to the trend.
    double[] work = cycle.clone();
    average(work, length + 2 * period, period);
    average(work, length + period + 1, period);
    average(work, length + 2, 3);
    lowPass.smooth(work, null, seasonal, 0);
    for (int t = 0; t < length; t++) {
      seasonal[t] = cycle[period + t] - seasonal[t];
      work[t] = values[t] - seasonal[t];
    }
    trendSmoother.smooth(work, trust, trend, 0);
  }

  /** Smooths each phase of the detrended values, and extends it by a season at each end. */
  private double[] smoothPhases(double[] values, double[] trend, double @Nullable [] trust) {
    double[] cycle = new double[length + 2 * period];
    int seasons = length / period;
    double[] own = new double[seasons + 1];
    double[] ownTrust = trust == null ? null : new double[seasons + 1];
    double[] smooth = new double[seasons + 3];
    for (int phase = 0; phase < period; phase++) {
      int count = phase < length % period ? seasons + 1 : seasons;
      for (int i = 0, t = phase; i < count; i++, t += period) {
        own[i] = values[t] - trend[t];
        if (trust != null && ownTrust != null) {
          ownTrust[i] = trust[t];
        }
      }
      Loess loess = count > seasons ? longPhases : shortPhases;
      loess.smooth(own, ownTrust, smooth, 1);
      smooth[0] = loess.at(-1, own, ownTrust, smooth[1]);
      smooth[count + 1] = loess.at(count, own, ownTrust, smooth[count]);
      for (int i = 0; i < count + 2; i++) {
        cycle[phase + i * period] = smooth[i];
      }
    }
    return cycle;
  }

  /** Replaces the first values by the mean of the window that starts at each. */
  private static void average(double[] values, int count, int window) {
    double inverse = 1.0 / window;
    double sum = 0;
    for (int t = 0; t < window; t++) {
      sum += values[t];
    }
    for (int t = 0; t < count - window; t++) {
      double change = values[t + window] - values[t];
      values[t] = sum * inverse;
      sum += change;
    }
    values[count - window] = sum * inverse;
  }

  /** The size of remainder from which a robust pass ignores a value. */
  static double outlying(double[] remainder) {
    double[] sizes = new double[remainder.length];
    for (int t = 0; t < sizes.length; t++) {
      sizes[t] = Math.abs(remainder[t]);
    }
    return OUTLYING * Medians.of(sizes);
  }

  /** Bisquare weights, written over the remainders. */
  private static double[] trust(double[] remainder) {
    double limit = outlying(remainder);
    for (int t = 0; t < remainder.length; t++) {
      double share = remainder[t] == 0 ? 0 : Math.min(1, Math.abs(remainder[t]) / limit);
      remainder[t] = (1 - share * share) * (1 - share * share);
    }
    return remainder;
  }
}
