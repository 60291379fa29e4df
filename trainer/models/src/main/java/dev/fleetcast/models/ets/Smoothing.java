package dev.fleetcast.models.ets;

/** The share of an error that goes to the level, trend and season, and the trend's damping. */
record Smoothing(double alpha, double beta, double gamma, double phi) {}
