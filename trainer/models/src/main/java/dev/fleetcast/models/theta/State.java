package dev.fleetcast.models.theta;

import java.util.Map;

/** Where a variant stands after some periods, and how it moves on. See {@link Products}. */
final class State {
  /** Keeps a decaying term clear of subnormals. */
  static final double FLOOR = 1e-100;

  private final RunningLine line;
  private int periods;
  private double level;
  private double fade;
  private double lag;

  /** The line is shared until {@link #copy}, so only a copy may move on. */
  State(RunningLine line, int periods, double level, double fade, double lag) {
    this.line = line;
    this.periods = periods;
    this.level = level;
    this.fade = fade;
    this.lag = lag;
  }

  State copy() {
    return new State(line.copy(), periods, level, fade, lag);
  }

  int periods() {
    return periods;
  }

  double level() {
    return level;
  }

  /** The coming period's adjusted forecast, at a share of the trend. */
  double expected(Variant variant, double share) {
    return level + share * ((variant.dynamic ? fade * line.intercept() : 0) + lag * line.slope());
  }

  /** Learns from the coming period's adjusted value. */
  void observe(double value, Variant variant, double alpha) {
    level += alpha * (value - level);
    fade = fade * (1 - alpha) + FLOOR;
    lag = lag * (1 - alpha) + 1;
    periods++;
    if (variant.dynamic) {
      line.add(value);
    }
  }

  void save(Map<String, Object> state) {
    state.put("periods", periods);
    state.put("level", level);
    state.put("fade", fade);
    state.put("lag", lag);
    state.put("intercept", line.intercept());
    state.put("slope", line.slope());
  }
}
