package dev.fleetcast.models.auto;

import dev.fleetcast.models.Series;
import dev.fleetcast.models.numeric.Slope;
import dev.fleetcast.models.numeric.Sums;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;

/** How alike a history's recent values are at each distance, once its trend is taken out. */
final class Rhythm {
  private static final int MOST_POINTS = 720;
  private static final int LONGEST_SEASON = 60;
  private static final int LEAST_CYCLES = 5;

  /** A correlation that noise does not reach, however short the history. */
  private static final double CLEAR = 0.45;

  /** How far a season must stand above the lowest correlation before it, which a trend does not. */
  private static final double ABOVE_TROUGH = 0.6;

  /** How far it must stand above the calendar's own season, and a multiple above its divisor. */
  private static final double ABOVE_RIVAL = 0.2;

  private final Series history;
  private final double[] values;
  private final double squares;

  Rhythm(Series history) {
    this.history = history;
    int length =
        (int) Math.min(history.length(), Math.max(MOST_POINTS, 3L * history.seasonLength()));
    values = new double[length];
    Arrays.setAll(values, t -> history.value(history.length() - length + t) / history.scale());
    double mean = Sums.mean(values, 0, length);
    double middle = (length - 1) / 2.0;
    double slope = Slope.of(values);
    Arrays.setAll(values, t -> values[t] - mean - slope * (t - middle));
    squares = Sums.dot(values, values, length);
  }

  /** The correlation of values a season apart, or 0 unless it is a peak beyond chance. */
  double repetition(int period) {
    int pairs = values.length - period;
    if (period == 1 || pairs < period) {
      return 0;
    }
    double correlation = at(period);
    return correlation > Math.min(CLEAR, 3 / Math.sqrt(pairs)) && correlation > at(period / 2)
        ? correlation
        : 0;
  }

  /** Whether a history of one season and a part has so far followed that season closely. */
  boolean beginsToRepeat() {
    int period = history.seasonLength();
    int pairs = history.length() - period;
    if (pairs >= period || pairs < Math.max(4, period / 6)) {
      return false;
    }
    double[] scaled = history.scaledValues();
    double mean = Sums.mean(scaled, 0, scaled.length);
    double spread = 0;
    double change = 0;
    for (int t = 0; t < scaled.length; t++) {
      spread += Math.abs(scaled[t] - mean) / scaled.length;
      change += t < period ? 0 : Math.abs(scaled[t] - scaled[t - period]) / pairs;
    }
    return change < spread / 2;
  }

  /** A season that the calendar does not suggest. None is sought if the user set the length. */
  OptionalInt hiddenSeason() {
    List<Double> cycles = history.context().cycles();
    int own = history.seasonLength();
    if (cycles.isEmpty() ? own > 1 : cycles.stream().noneMatch(cycle -> Math.round(cycle) == own)) {
      return OptionalInt.empty();
    }
    double needed = Math.max(CLEAR, own > 1 && own < values.length / 2 ? at(own) + ABOVE_RIVAL : 0);
    double trough = 1;
    int found = 0;
    double best = 0;
    for (int lag = 1; lag <= Math.min(LONGEST_SEASON, values.length / LEAST_CYCLES); lag++) {
      double correlation = at(lag);
      trough = Math.min(trough, correlation);
      // Within one peak the highest lag wins; a later peak must be clearly higher.
      double rival = best + (lag == found + 1 ? 0 : ABOVE_RIVAL);
      if (correlation > Math.max(needed, rival)
          && correlation > trough + ABOVE_TROUGH
          && at(2 * lag) > CLEAR * correlation) {
        found = lag;
        best = correlation;
      }
    }
    return found == 0 || own % found == 0 ? OptionalInt.empty() : OptionalInt.of(found);
  }

  private double at(int lag) {
    double sum = 0;
    for (int t = lag; t < values.length; t++) {
      sum += values[t] * values[t - lag];
    }
    return sum / squares * values.length / (values.length - lag);
  }
}
