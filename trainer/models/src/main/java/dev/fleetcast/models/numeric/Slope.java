package dev.fleetcast.models.numeric;

/** The slope of a series over time. */
public final class Slope {
  private Slope() {}

  /** The slope of the least-squares line through two values or more. */
  public static double of(double[] values) {
    double count = values.length;
    double moment = 0;
    double position = -(count - 1) / 2;
    for (double value : values) {
      moment += position * (value - values[0]);
      position++;
    }
    return 12 * moment / (count * (count * count - 1));
  }

  /**
   * Roughly the variance of an estimated slope, for each unit of one-step error variance, when a
   * share {@code alpha} of each error stays in the level: a random walk's part, plus white noise's.
   */
  public static double variance(double alpha, double count) {
    return alpha * alpha / count + 12 / (count * count * count);
  }
}
