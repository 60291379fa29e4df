package dev.fleetcast.models.intermittent;

/**
 * The smoothed demand a period, in scaled units.
 *
 * @param squaredErrors the sum over {@code errors} one-step forecasts
 */
record Rate(double value, double alpha, double squaredErrors, int errors) {}
