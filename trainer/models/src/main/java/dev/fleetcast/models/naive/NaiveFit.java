package dev.fleetcast.models.naive;

import dev.fleetcast.models.Band;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecast;
import dev.fleetcast.models.Series;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** A fit whose mean and variance are closed formulas of the step, in scaled units. */
abstract class NaiveFit implements FittedModel {
  private final double scale;
  private final double degreesOfFreedom;
  private final double errorVariance;

  /**
   * Takes the squares of {@code errors} one-step errors, after fitting {@code estimated} values.
   */
  NaiveFit(Series history, double squaredErrors, int errors, int estimated) {
    scale = history.scale();
    degreesOfFreedom = history.degreesOfFreedom(errors, estimated);
    // With no error left to measure, a band of no width would claim certainty.
    double size = Math.max(-history.minimum(), history.maximum()) / scale;
    errorVariance = errors > estimated ? squaredErrors / degreesOfFreedom : size * size;
  }

  /** The scaled forecast {@code step} periods ahead, counted from 1. */
  abstract double mean(int step);

  /** That forecast's error variance, as a multiple of the one-step errors'. */
  abstract double varianceRatio(int step);

  /** The same formulas over a longer history, with any slope kept as it is. */
  abstract FittedModel refitted(Series longer);

  /** Adds the scaled values that the formulas rest on. */
  abstract void save(Map<String, Object> state);

  @Override
  public final Forecast forecast(int horizon) {
    double[] mean = new double[horizon];
    double[] variance = new double[horizon];
    for (int i = 0; i < horizon; i++) {
      mean[i] = mean(i + 1);
      variance[i] = errorVariance * varianceRatio(i + 1);
    }
    return Band.around(mean, variance, degreesOfFreedom, scale);
  }

  @Override
  public Map<String, Object> parameters() {
    return Map.of();
  }

  @Override
  public final Optional<FittedModel> advancedTo(Series longer) {
    return Optional.of(refitted(longer));
  }

  @Override
  public final Map<String, Object> state() {
    Map<String, Object> state = new LinkedHashMap<>(parameters());
    state.put("scale", scale);
    state.put("degrees_of_freedom", degreesOfFreedom);
    state.put("error_variance", errorVariance);
    save(state);
    return state;
  }

  /** The sum of squares of {@code values[t] - values[t - lag] - drift}. */
  static double squaredChanges(double[] values, int lag, double drift) {
    double sum = 0;
    for (int t = lag; t < values.length; t++) {
      double error = values[t] - values[t - lag] - drift;
      sum += error * error;
    }
    return sum;
  }
}
