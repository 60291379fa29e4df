package dev.fleetcast.models.learn;

import dev.fleetcast.models.Driver;
import java.util.List;

/**
 * A series seen through its {@link Baseline}, period by period. Whatever is read at an origin comes
 * from that period and earlier ones, so a forecast may write over the later ones.
 */
final class Track {
  /** The periods over which the noise is measured, unless eight seasons are more. */
  private static final int NOISE_PERIODS = 200;

  /** How fast a driver's usual value moves. */
  private static final double USUAL_RATE = 0.1;

  /** Once the level has settled, an error of this many recent ones is a spike. */
  private static final double OUTLYING = 2;

  private static final int SETTLED = 4;
  private static final double SIZE_RATE = 0.05;

  final Scaled series;
  final Baseline baseline;
  final List<Driver> drivers;

  /** The drivers' joint effect. */
  final double[] effects;

  /** The values, less the effects and the season. An unknown one is the level before it. */
  final double[] adjusted;

  final double[] levels;

  /** The mean absolute one-step error of the baseline, and the number of errors in it. */
  final double noise;

  final int errors;

  /** Element t is the sum of the adjusted values before period t. */
  private final double[] sums;

  /** Element t is the number of values that the level has seen, up to period t. */
  private final int[] seen;

  /** The level's recent absolute errors, smoothed. */
  private final double[] sizes;

  /** Where there are zeros, spikes may be all the demand that there is. */
  private final boolean robust;

  private final double[][] usual;

  /**
   * Follows the first {@code observed} periods, with room for {@code length}.
   *
   * @param drivers the history's, or the same with other values ahead
   */
  Track(Scaled series, Baseline baseline, List<Driver> drivers, int observed, int length) {
    this.series = series;
    this.baseline = baseline;
    this.drivers = drivers;
    effects = baseline.effects().over(drivers, series.length(), length);
    adjusted = new double[length];
    levels = new double[length];
    sums = new double[length + 1];
    seen = new int[length];
    sizes = new double[length];
    robust = series.history().minimum() != 0;
    usual = new double[drivers.size()][];
    for (int t = 0; t < observed; t++) {
      observe(t);
    }
    int window =
        (int)
            Math.min(
                Integer.MAX_VALUE, Math.max(NOISE_PERIODS, 8L * series.history().seasonLength()));
    double sum = 0;
    int count = 0;
    for (int t = baseline.periods() - 1; t > 0 && count < window; t--) {
      if (series.history().isKnown(t)) {
        sum += Math.abs(surprise(t));
        count++;
      }
    }
    errors = count;
    noise = sum / Math.max(1, count);
  }

  /** Follows a whole history, under a baseline that is fitted to its first periods. */
  static Track over(Scaled series, int fitted) {
    List<Driver> drivers = series.history().context().drivers();
    return new Track(
        series, Baseline.fit(series, fitted), drivers, series.length(), series.length());
  }

  /** What the season and the drivers add to the level in a period. */
  double offset(int t) {
    return effects[t] + baseline.season().index(t);
  }

  /** The baseline's one-step error in a period after the first. */
  double surprise(int t) {
    return adjusted[t] - levels[t - 1];
  }

  /** The mean of the adjusted values from one period to another, both included. */
  double mean(int first, int last) {
    return (sums[last + 1] - sums[first]) / (last + 1 - first);
  }

  /** Takes in the history's value of the next period. */
  void observe(int t) {
    if (series.history().isKnown(t)) {
      put(t, series.values()[t] - offset(t));
    } else {
      put(t, levels[t - 1]);
      seen[t]--;
      sizes[t] = sizes[t - 1];
    }
  }

  /** Takes in an adjusted value for the next period. */
  void put(int t, double value) {
    int before = t == 0 ? 0 : seen[t - 1];
    double level = t == 0 ? 0 : levels[t - 1];
    adjusted[t] = value;
    double rate = baseline.rate();
    double error = value - level;
    double size = t == 0 ? 0 : sizes[t - 1];
    sizes[t] =
        before == 0 ? 0 : size + Smoother.gain(SIZE_RATE, before - 1) * (Math.abs(error) - size);
    if (robust && before > SETTLED && Math.abs(error) > OUTLYING * size) {
      // A slow level takes little notice of a spike. In a fast one, a jump is likely to last.
      error = rate * error + (1 - rate) * Math.copySign(OUTLYING * size, error);
    }
    levels[t] = level + Smoother.gain(rate, before) * error;
    sums[t + 1] = sums[t] + value;
    seen[t] = before + 1;
  }

  /** How far a driver's value in a period is from what was usual at the origin, free of units. */
  double unusual(int driver, int t, int origin) {
    double[] values = drivers.get(driver).values();
    if (usual[driver] == null) {
      usual[driver] = usual(values);
    }
    double size = usual[driver][levels.length];
    return (values[t] - usual[driver][origin]) / size;
  }

  /** The smoothed values, and after them the driver's size. */
  private double[] usual(double[] values) {
    double[] smooth = new double[levels.length + 1];
    double level = 0;
    for (int t = 0; t < levels.length; t++) {
      level += Smoother.gain(USUAL_RATE, t) * (values[t] - level);
      smooth[t] = level;
    }
    double size = 0;
    int count = 0;
    for (int t = 0; t < baseline.periods(); t++) {
      size += Math.abs(values[t]);
      count += values[t] == 0 ? 0 : 1;
    }
    // Zeros are left out, so that a flag's size is 1 however rare it is.
    smooth[levels.length] = count == 0 ? 1 : size / count;
    return smooth;
  }
}
