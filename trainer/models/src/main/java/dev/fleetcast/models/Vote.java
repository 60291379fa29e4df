package dev.fleetcast.models;

/**
 * One member's say in a combined forecast.
 *
 * @param member its name, the same in every series
 * @param weight its share before any backtest is known; a forecast's shares sum to 1
 * @param reach the width of its band, as a multiple of the combined forecast's
 */
@SuppressWarnings("ArrayRecordComponent")
public record Vote(String member, double weight, double reach, double[] mean) {
  /** The same vote for other points, such as these on another scale. */
  public Vote withMean(double[] other) {
    return new Vote(member, weight, reach, other);
  }
}
