package dev.fleetcast.models.tbats;

/** The kind of trend, and the orders of the errors: {@code ar} up to 2 and {@code ma} up to 1. */
record Form(Trend trend, int ar, int ma) {
  /** Points beyond the parameters: one for the variance and two to define AICc. */
  private static final int SPARE_POINTS = 3;

  enum Trend {
    NONE,
    STEADY,
    DAMPED
  }

  boolean hasTrend() {
    return trend != Trend.NONE;
  }

  boolean damped() {
    return trend == Trend.DAMPED;
  }

  /** How many parameters are searched, besides the seasons' gains. */
  int searchedCount() {
    return 1 + (hasTrend() ? 1 : 0) + (damped() ? 1 : 0) + ar + ma;
  }

  /** Those, and the initial level and slope. */
  int parameterCount() {
    return searchedCount() + (hasTrend() ? 2 : 1);
  }

  int fewestPoints() {
    return parameterCount() + SPARE_POINTS;
  }
}
