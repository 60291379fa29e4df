package dev.fleetcast.models;

import java.util.Map;

/**
 * A point forecast in parts, one element a step. The baseline and the attributions sum to it.
 *
 * @param attributions by {@link Driver#name} or the model's own inputs, in a stable order
 */
@SuppressWarnings("ArrayRecordComponent")
public record Explanation(double[] baseline, Map<String, double[]> attributions) {}
