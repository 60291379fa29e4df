package dev.fleetcast.models.learn;

import dev.fleetcast.models.Series;
import java.util.Arrays;

/** Exponential smoothing over the known periods, which starts as a plain mean. */
final class Smoother {
  private static final double[] RATES = {0.02, 0.05, 0.1, 0.2, 0.35, 0.6, 1};

  private static final double[] LOG_RATES = Arrays.stream(RATES).map(StrictMath::log).toArray();

  /** Older errors say little about the rate that suits now. */
  private static final int MOST_PERIODS = 730;

  private static final double USUAL_RATE = 0.2;
  private static final int FEWEST_PERIODS = 6;

  private Smoother() {}

  /** The weight of a value that follows {@code seen} others. */
  static double gain(double rate, int seen) {
    return rate * (seen + 1) >= 1 ? rate : 1.0 / (seen + 1);
  }

  /** The rates, averaged by how well each predicts the first {@code end} values a step ahead. */
  static double bestRate(double[] values, int end, Series history) {
    if (end < FEWEST_PERIODS) {
      return USUAL_RATE;
    }
    double[] levels = new double[RATES.length];
    double[] losses = new double[RATES.length];
    int seen = 0;
    for (int t = Math.max(0, end - MOST_PERIODS); t < end; t++) {
      if (history.isKnown(t)) {
        double mean = 1.0 / ++seen;
        for (int i = 0; i < RATES.length; i++) {
          double error = values[t] - levels[i];
          losses[i] += Math.abs(error);
          levels[i] += (RATES[i] > mean ? RATES[i] : mean) * error;
        }
      }
    }
    double least = Arrays.stream(losses).min().orElseThrow();
    double weights = 0;
    double sum = 0;
    for (int i = 0; i < RATES.length; i++) {
      double weight = losses[i] == least ? 1 : StrictMath.pow(least / losses[i], seen / 2.0);
      weights += weight;
      sum += weight * LOG_RATES[i];
    }
    return StrictMath.exp(sum / weights);
  }

  /** The one-step errors of the first {@code end} values; 0 at the first and the unknown ones. */
  static double[] errors(double[] values, int end, Series history, double rate) {
    double[] errors = new double[end];
    double level = values[0];
    int seen = 1;
    for (int t = 1; t < end; t++) {
      if (history.isKnown(t)) {
        errors[t] = values[t] - level;
        level += gain(rate, seen++) * errors[t];
      }
    }
    return errors;
  }
}
