package dev.fleetcast.models.tbats;

/**
 * One candidate's parameters.
 *
 * @param gammas for each season, the share of its pattern that one cycle renews
 */
@SuppressWarnings("ArrayRecordComponent")
record Smoothing(
    double alpha, double beta, double phi, double[] gammas, double ar1, double ar2, double ma1) {}
