package dev.fleetcast.engine.metrics;

/** The sums over one fold's known actuals from which every metric follows. */
public final class Errors {
  /** The share of actuals that the band should leave on each side. */
  static final double TAIL = 0.1;

  final Scales scales;
  int points;
  double signed;
  double absolute;
  double squared;
  double actuals;
  private double meanActual;
  double absoluteActuals;
  double actualDeviations;
  double relative;
  double symmetric;
  double arctangent;
  double squaredLog;
  double covered;
  double width;
  double outside;
  double pinball;

  public Errors(Scales scales) {
    this.scales = scales;
  }

  /** Adds one step. An unknown (NaN) actual is left out. */
  public void add(double actual, double forecast, double lower, double upper) {
    if (Double.isNaN(actual)) {
      return;
    }
    double error = forecast - actual;
    double size = Math.abs(error);
    points++;
    // Welford's update gives exactly zero for equal actuals, where r2 must be undefined.
    double deviation = actual - meanActual;
    meanActual += deviation / points;
    actualDeviations += deviation * (actual - meanActual);
    signed += error;
    absolute += size;
    squared += error * error;
    actuals += actual;
    absoluteActuals += Math.abs(actual);
    relative += size / Math.abs(actual);
    if (size > 0) {
      symmetric += 2 * size / (Math.abs(actual) + Math.abs(forecast));
      arctangent += StrictMath.atan(size / Math.abs(actual));
    }
    double logRatio =
        actual < 0 || forecast < 0 ? Double.NaN : StrictMath.log1p(error / (1 + actual));
    squaredLog += logRatio * logRatio;
    covered += lower <= actual && actual <= upper ? 1 : 0;
    width += upper - lower;
    outside += Math.max(lower - actual, 0) + Math.max(actual - upper, 0);
    pinball += (quantileLoss(actual - lower, TAIL) + quantileLoss(actual - upper, 1 - TAIL)) / 2;
  }

  public int points() {
    return points;
  }

  public double sumOfAbsoluteErrors() {
    return absolute;
  }

  public double sumOfAbsoluteActuals() {
    return absoluteActuals;
  }

  private static double quantileLoss(double excess, double quantile) {
    return excess * (excess < 0 ? quantile - 1 : quantile);
  }
}
