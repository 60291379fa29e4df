package dev.fleetcast.engine.calibration;

import dev.fleetcast.engine.draft.Trajectory;
import dev.fleetcast.engine.draft.Window;

/** A model's own band, read as a normal distribution with a width for each side. */
record OwnBand(Window window, Trajectory forecast) implements Distribution {
  static final String METHOD = "native";

  /** The 90th percentile of a normal distribution over its mean absolute value. */
  private static final double REACH_PER_CHANGE = 1.606;

  @Override
  public double[] quantiles(Level level) {
    double[] given = forecast.quantiles() == null ? null : forecast.quantiles().get(level.label());
    if (given != null) {
      return given.clone();
    }
    if (hasBand(0) && Math.abs(level.normal()) == 1) {
      return (level.normal() < 0 ? forecast.lower() : forecast.upper()).clone();
    }
    double[] values = means();
    for (int step = 0; step < values.length; step++) {
      values[step] += level.normal() * width(step, level.normal());
    }
    return values;
  }

  @Override
  public double[] means() {
    return forecast.mean().clone();
  }

  @Override
  public double[] medians() {
    return means();
  }

  @Override
  public String method() {
    return hasBand(0) ? METHOD : "in-sample";
  }

  /** The band's reach on the side that has this sign. A model with none gets a random walk's. */
  double width(int step, double side) {
    if (!hasBand(step)) {
      return window.history().change() * REACH_PER_CHANGE * Math.sqrt(window.lead() + step + 1.0);
    }
    double mean = forecast.mean()[step];
    return Math.max(0, side < 0 ? mean - forecast.lower()[step] : forecast.upper()[step] - mean);
  }

  private boolean hasBand(int step) {
    return !Double.isNaN(forecast.lower()[step] + forecast.upper()[step]);
  }
}
