package dev.fleetcast.models.numeric;

/** The trend estimate of a classical decomposition. */
public final class MovingAverage {
  private MovingAverage() {}

  /**
   * Averages every full window; an even one gives half weight to a point at each end.
   *
   * @return the averages, of which element {@code i} is centred on {@code values[i + window / 2]}
   */
  public static double[] centred(double[] values, int window) {
    int span = window / 2 * 2;
    double[] averages = new double[values.length - span];
    double endWeight = span == window ? 0.5 : 1;
    double inverse = 1.0 / window;
    double inner = 0;
    for (int t = 1; t < span; t++) {
      inner += values[t];
    }
    for (int i = 0; i < averages.length; i++) {
      averages[i] = (inner + endWeight * (values[i] + values[i + span])) * inverse;
      inner += values[i + span] - values[i + 1];
    }
    return averages;
  }

  /** The centred moving average, continued in a straight line over the half season at each end. */
  public static double[] extended(double[] values, int period) {
    double[] centre = centred(values, period);
    double[] trend = new double[values.length];
    int half = period / 2;
    System.arraycopy(centre, 0, trend, half, centre.length);
    int last = centre.length - 1;
    int run = Math.min(period, last);
    double firstSlope = (centre[run] - centre[0]) / run;
    double lastSlope = (centre[last] - centre[last - run]) / run;
    for (int step = 1; step <= half; step++) {
      trend[half - step] = centre[0] - step * firstSlope;
      trend[half + last + step] = centre[last] + step * lastSlope;
    }
    return trend;
  }
}
