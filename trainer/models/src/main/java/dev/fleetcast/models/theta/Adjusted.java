package dev.fleetcast.models.theta;

import dev.fleetcast.models.Series;
import dev.fleetcast.models.season.Decomposition;
import dev.fleetcast.models.season.SeasonalPattern;

/** A history with its season and first value taken out, and the trend lines through it. */
final class Adjusted {
  final Series history;
  final SeasonalPattern pattern;
  final double origin;
  final double[] values;

  /** The line through all the values, which the static variants use. */
  final RunningLine line = new RunningLine();

  /** For each period, the line through the values before it, which the dynamic variants use. */
  final double[] intercepts;

  final double[] slopes;

  private final boolean positive;
  private final double meanSquare;

  Adjusted(Decomposition decomposition, SeasonalPattern pattern) {
    this.history = decomposition.history();
    this.pattern = pattern;
    values = pattern.removeFrom(decomposition.values());
    origin = values[0];
    intercepts = new double[values.length];
    slopes = new double[values.length];
    double squares = 0;
    for (int t = 0; t < values.length; t++) {
      squares += values[t] * values[t];
      double value = values[t] - origin;
      values[t] = value;
      intercepts[t] = line.intercept();
      slopes[t] = line.slope();
      line.add(value);
    }
    positive = decomposition.suitsRatios();
    meanSquare = squares / values.length;
  }

  /**
   * The error variance at a level, as a multiple of the history's average. A positive series that
   * has grown has usually grown noisier; one that has fallen is not assumed to be calmer.
   */
  double noiseGrowth(double level) {
    return positive ? Math.max(1, (origin + level) * (origin + level) / meanSquare) : 1;
  }
}
