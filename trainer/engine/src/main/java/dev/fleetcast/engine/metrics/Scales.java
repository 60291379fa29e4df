package dev.fleetcast.engine.metrics;

/**
 * The size of the changes in a fold's training window, which scaled metrics divide by. A pair with
 * an unknown value is left out; with no pair the scale is NaN.
 */
public record Scales(
    double meanAbsoluteChange, double meanSquaredChange, double meanSeasonalChange) {

  public static Scales of(double[] values, int from, int to, int seasonLength) {
    double absolute = 0;
    double squared = 0;
    double seasonal = 0;
    int pairs = 0;
    int seasonalPairs = 0;
    for (int t = from + 1; t < to; t++) {
      double change = values[t] - values[t - 1];
      if (!Double.isNaN(change)) {
        absolute += Math.abs(change);
        squared += change * change;
        pairs++;
      }
      double seasonalChange =
          t - seasonLength < from ? Double.NaN : values[t] - values[t - seasonLength];
      if (!Double.isNaN(seasonalChange)) {
        seasonal += Math.abs(seasonalChange);
        seasonalPairs++;
      }
    }
    return new Scales(absolute / pairs, squared / pairs, seasonal / seasonalPairs);
  }
}
