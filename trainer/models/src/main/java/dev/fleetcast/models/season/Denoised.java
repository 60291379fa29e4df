package dev.fleetcast.models.season;

import dev.fleetcast.models.numeric.MovingAverage;
import dev.fleetcast.models.numeric.Sums;

/**
 * An STL season, smoothed across neighbouring phases and shrunk by as much as best predicts each
 * cycle from the others. With four years of days, a quarter of each day's noise would otherwise be
 * repeated as next year's season.
 *
 * @param unseenVariance of the noise that the season still holds, twice: the history's errors lack
 *     it, and the forecast's errors gain it
 */
@SuppressWarnings("ArrayRecordComponent")
record Denoised(double[] values, double unseenVariance) {
  private static final int WIDTH_GROWTH = 3;

  /** The widest smoothing is this many times narrower than the period. */
  private static final int FEWEST_WIDTHS = 8;

  static Denoised of(double[] seasonal, double[] remainder, double[] leverages, int period) {
    int length = seasonal.length;
    double[] detrended = new double[length];
    double[] fromOthers = new double[length];
    double noise = 0;
    for (int t = 0; t < length; t++) {
      double miss = remainder[t] / (1 - leverages[t]);
      detrended[t] = seasonal[t] + remainder[t];
      fromOthers[t] = detrended[t] - miss;
      noise += miss * remainder[t];
    }
    int bestWidth = 1;
    double bestShare = 0;
    double bestGain = 0;
    for (int width = 1; width == 1 || width <= period / FEWEST_WIDTHS; width *= WIDTH_GROWTH) {
      double[] guess = smooth(fromOthers, width, period);
      double agreement = Sums.dot(guess, detrended, length);
      double size = Sums.dot(guess, guess, length);
      double share = agreement > 0 ? Math.min(1, agreement / size) : 0;
      double gain = share * (2 * agreement - share * size);
      if (gain > bestGain) {
        bestWidth = width;
        bestShare = share;
        bestGain = gain;
      }
    }
    double[] values = smooth(seasonal, bestWidth, period);
    for (int t = 0; t < length; t++) {
      values[t] *= bestShare;
    }
    double held = bestShare * Sums.mean(leverages, 0, length) / bestWidth;
    return new Denoised(values, 2 * held * noise / length);
  }

  /** A triangular average, as two flat ones. */
  private static double[] smooth(double[] season, int width, int period) {
    if (width == 1) {
      return season.clone();
    }
    // Beyond its ends, a season is what it was a period further in.
    int margin = width - 1;
    double[] padded = new double[season.length + 2 * margin];
    System.arraycopy(season, period - margin, padded, 0, margin);
    System.arraycopy(season, 0, padded, margin, season.length);
    System.arraycopy(season, season.length - period, padded, margin + season.length, margin);
    return MovingAverage.centred(MovingAverage.centred(padded, width), width);
  }
}
