package dev.fleetcast.models.ces;

/**
 * A complex smoothing parameter, in the terms that a search can tell apart.
 *
 * @param gain the share of an error that goes to the level: the real part less the imaginary
 * @param tilt the imaginary part less 1: above zero the level grows, and below it decays
 */
record Smoothing(double gain, double tilt) {
  double real() {
    return 1 + gain + tilt;
  }

  double imaginary() {
    return 1 + tilt;
  }

  /** The same for time that runs backwards. */
  Smoothing reversed() {
    return new Smoothing(gain, -tilt);
  }
}
