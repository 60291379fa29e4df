package dev.fleetcast.models.ets;

/** One member of the ETS family: its kinds of error, trend and season. */
record Form(Component error, Component trend, boolean damped, Component season) {
  /** How a component enters the forecast. An error is never {@code NONE}. */
  enum Component {
    NONE,
    ADDITIVE,
    MULTIPLICATIVE;

    char letter() {
      return name().charAt(0);
    }
  }

  boolean hasTrend() {
    return trend != Component.NONE;
  }

  boolean hasSeason() {
    return season != Component.NONE;
  }

  boolean multipliesError() {
    return error == Component.MULTIPLICATIVE;
  }

  boolean multipliesTrend() {
    return trend == Component.MULTIPLICATIVE;
  }

  boolean multipliesSeason() {
    return season == Component.MULTIPLICATIVE;
  }

  /** How many of alpha, beta, gamma and phi it has. */
  int smoothingCount() {
    return 1 + (hasTrend() ? 1 : 0) + (damped ? 1 : 0) + (hasSeason() ? 1 : 0);
  }

  /** Its smoothing parameters and free initial states. */
  int parameterCount(int seasonLength) {
    return smoothingCount() + 1 + (hasTrend() ? 1 : 0) + (hasSeason() ? seasonLength - 1 : 0);
  }

  /** The usual name, such as {@code ETS(M,Ad,N)}. */
  String label() {
    return "ETS("
        + error.letter()
        + ','
        + trend.letter()
        + (damped ? "d," : ",")
        + season.letter()
        + ')';
  }
}
