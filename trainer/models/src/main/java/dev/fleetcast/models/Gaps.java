package dev.fleetcast.models;

import dev.fleetcast.models.numeric.MovingAverage;

/** Fills the NaNs of an array whose first and last values are known. */
final class Gaps {
  /** The trend depends on the filled values and they on it; a few passes settle both. */
  private static final int SEASONAL_PASSES = 3;

  private Gaps() {}

  static double[] bridge(double[] values, int seasonLength, Bridge bridge) {
    return switch (bridge) {
      case SEASONAL -> seasonal(values, seasonLength);
      case LINEAR -> linear(values);
      case CARRY_FORWARD -> carriedForward(values);
    };
  }

  private static double[] carriedForward(double[] values) {
    double[] filled = values.clone();
    for (int t = 1; t < filled.length; t++) {
      if (Double.isNaN(filled[t])) {
        filled[t] = filled[t - 1];
      }
    }
    return filled;
  }

  private static double[] linear(double[] values) {
    return alongPattern(values, new double[1]);
  }

  private static double[] seasonal(double[] values, int seasonLength) {
    double[] filled = linear(values);
    if (seasonLength > 1 && values.length / 2 >= seasonLength) {
      for (int pass = 0; pass < SEASONAL_PASSES; pass++) {
        filled = alongPattern(values, pattern(values, filled, seasonLength));
      }
    }
    return filled;
  }

  /** Each phase's mean distance from the trend, by its known values if it has any. */
  private static double[] pattern(double[] values, double[] filled, int seasonLength) {
    double[] trend = MovingAverage.centred(filled, seasonLength);
    double[] pattern = new double[seasonLength];
    int offset = seasonLength / 2;
    for (int first = 0; first < seasonLength; first++) {
      double knownSum = 0;
      double sum = 0;
      int known = 0;
      int count = 0;
      for (int i = first; i < trend.length; i += seasonLength) {
        double distance = filled[i + offset] - trend[i];
        sum += distance;
        count++;
        if (!Double.isNaN(values[i + offset])) {
          knownSum += distance;
          known++;
        }
      }
      pattern[(first + offset) % seasonLength] = known > 0 ? knownSum / known : sum / count;
    }
    return pattern;
  }

  /** Takes the repeating pattern out, draws a line across each gap, and puts it back. */
  private static double[] alongPattern(double[] values, double[] pattern) {
    double[] filled = values.clone();
    int period = pattern.length;
    int before = 0;
    for (int after = 1; after < values.length; after++) {
      if (Double.isNaN(values[after])) {
        continue;
      }
      if (after > before + 1) {
        double start = values[before] - pattern[before % period];
        double slope = (values[after] - pattern[after % period] - start) / (after - before);
        for (int t = before + 1; t < after; t++) {
          filled[t] = start + slope * (t - before) + pattern[t % period];
        }
      }
      before = after;
    }
    return filled;
  }
}
