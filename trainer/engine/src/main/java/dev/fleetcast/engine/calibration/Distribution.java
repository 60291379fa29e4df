package dev.fleetcast.engine.calibration;

/** What one model expects of one series in one window, step by step. */
public interface Distribution {
  /** The value that the actual stays at or below with this probability. */
  double quantile(int step, Level level);

  /** The mean, once the errors seen so far are allowed for. */
  double mean(int step);

  /** The {@code interval_calibration} column. */
  String method();
}
