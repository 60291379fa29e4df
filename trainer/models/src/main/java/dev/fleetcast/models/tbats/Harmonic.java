package dev.fleetcast.models.tbats;

/**
 * One wave of a season.
 *
 * @param season its season's place among the model's
 * @param order how many times it turns in that season's period
 * @param cosine of the angle that it turns in a step
 * @param start its value in the first period
 * @param quadrature its value a quarter of a turn later
 */
record Harmonic(
    int season,
    double period,
    int order,
    double cosine,
    double sine,
    double start,
    double quadrature) {
  static Harmonic of(int season, double period, int order, double start, double quadrature) {
    double angle = 2 * Math.PI * order / period;
    return new Harmonic(
        season, period, order, StrictMath.cos(angle), StrictMath.sin(angle), start, quadrature);
  }

  /** Whether it turns half-way each step, which leaves it no quadrature. */
  boolean alternates() {
    return 2 * order == period;
  }

  /** Its gain at a gamma of 1. With every harmonic present, that is Holt-Winters' season. */
  double unitGain() {
    return (alternates() ? 1 : 2) / period;
  }
}
