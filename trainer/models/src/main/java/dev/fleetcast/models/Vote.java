package dev.fleetcast.models;

import org.jspecify.annotations.Nullable;

/**
 * One member's say in a combined forecast.
 *
 * @param member its name, the same in every series
 * @param weight its share before any backtest is known; a forecast's shares sum to 1
 * @param explanation null if it has no drivers
 */
@SuppressWarnings("ArrayRecordComponent")
public record Vote(
    String member, double weight, double[] mean, @Nullable Explanation explanation) {}
