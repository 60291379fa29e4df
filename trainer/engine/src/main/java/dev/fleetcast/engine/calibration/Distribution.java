package dev.fleetcast.engine.calibration;

/**
 * What one model expects of one series in one window. Each array is new, with an element a step.
 */
public interface Distribution {
  /** The values that the actuals stay at or below with this probability. */
  double[] quantiles(Level level);

  /** The means, once the errors seen so far are allowed for. */
  double[] means();

  /** The medians, once the errors seen so far are allowed for. */
  double[] medians();

  /** The {@code interval_calibration} column. */
  String method();
}
