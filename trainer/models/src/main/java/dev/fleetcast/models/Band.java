package dev.fleetcast.models;

/** Turns a model's scaled means and error variances into a {@link Forecast}. */
public final class Band {
  /** The 90th percentile of the standard normal distribution. */
  private static final double Z = 1.2815515655446004;

  private Band() {}

  /**
   * Builds the 80% band of Student's t, in the history's own units. It takes over both arrays.
   *
   * @param scale the history's {@link Series#scale()}
   * @param degreesOfFreedom how much evidence the variances rest on; at least 1
   */
  public static Forecast around(
      double[] mean, double[] variance, double degreesOfFreedom, double scale) {
    double quantile = studentQuantile(degreesOfFreedom);
    double[] lower = new double[mean.length];
    double[] upper = variance;
    for (int step = 0; step < mean.length; step++) {
      double reach = quantile * Math.sqrt(variance[step]);
      lower[step] = unscale(mean[step] - reach, scale);
      upper[step] = unscale(mean[step] + reach, scale);
      mean[step] = unscale(mean[step], scale);
    }
    return new Forecast(mean, lower, upper);
  }

  /** The variances that give a symmetric band again at infinite degrees of freedom. */
  public static double[] variances(Forecast forecast) {
    double[] variances = new double[forecast.mean().length];
    for (int step = 0; step < variances.length; step++) {
      double deviation = (forecast.upper()[step] - forecast.mean()[step]) / Z;
      variances[step] = deviation * deviation;
    }
    return variances;
  }

  /** The 90th percentile of t, by Fisher's series: 2% low at df 1, and within 0.2% from 2. */
  public static double studentQuantile(double degreesOfFreedom) {
    double z2 = Z * Z;
    double first = (z2 + 1) / 4;
    double second = ((5 * z2 + 16) * z2 + 3) / 96;
    double third = (((3 * z2 + 19) * z2 + 17) * z2 - 15) / 384;
    double fourth = ((((79 * z2 + 776) * z2 + 1482) * z2 - 1920) * z2 - 945) / 92_160;
    double x = 1 / degreesOfFreedom;
    return Z * (1 + x * (first + x * (second + x * (third + x * fourth))));
  }

  private static double unscale(double scaled, double scale) {
    double value = scaled * scale;
    // A finite result that only the units push past the largest double stops there.
    return Double.isInfinite(value) && Double.isFinite(scaled)
        ? Math.copySign(Double.MAX_VALUE, value)
        : value;
  }
}
