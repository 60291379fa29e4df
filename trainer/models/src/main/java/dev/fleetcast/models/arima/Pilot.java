package dev.fleetcast.models.arima;

import dev.fleetcast.models.statespace.Sample;

/** A first estimate of the regressors' effects, for choosing and starting a model of the rest. */
final class Pilot {
  /** The airline model's moving averages: a level and a season that change slowly. */
  private static final double[] POINT = {-0.6, -0.8};

  private Pilot() {}

  /** The values less the regressors' effects. */
  static double[] adjustedValues(Sample sample, int period) {
    if (sample.regressorCount() == 0) {
      return sample.values();
    }
    int seasonal = period > 1 && sample.knownFrom(period + 1) > 2 * sample.regressorCount() ? 1 : 0;
    Shape airline =
        new Shape(0, 1, 0, seasonal, seasonal == 0, new Differences(1, seasonal, period));
    return airline.solve(sample, POINT).adjustedValues();
  }
}
