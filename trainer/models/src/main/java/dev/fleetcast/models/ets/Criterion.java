package dev.fleetcast.models.ets;

/** The information criterion that trades a form's fit against its number of parameters. */
public enum Criterion {
  /** Akaike's, corrected for short series. */
  AICC,
  /** Akaike's. */
  AIC,
  /** Schwarz's, which favours simpler forms. */
  BIC;

  /** What is added to minus twice the log likelihood. */
  public double penalty(int parameters, int points) {
    return switch (this) {
      case AICC -> 2.0 * parameters * points / Math.max(1, points - parameters - 1);
      case AIC -> 2.0 * parameters;
      case BIC -> parameters * StrictMath.log(points);
    };
  }
}
