package dev.fleetcast.models;

/**
 * Point forecasts and their 80% band, one element a step. The caller owns the arrays.
 *
 * @param mean the point forecasts
 * @param lower the 10th percentiles
 * @param upper the 90th percentiles
 */
@SuppressWarnings("ArrayRecordComponent") // Made millions of times a run and never compared.
public record Forecast(double[] mean, double[] lower, double[] upper) {}
