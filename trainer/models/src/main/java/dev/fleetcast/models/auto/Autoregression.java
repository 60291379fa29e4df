package dev.fleetcast.models.auto;

import dev.fleetcast.models.Series;
import dev.fleetcast.models.numeric.NormalEquations;
import dev.fleetcast.models.numeric.Sums;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;

/** Each value as a weighted sum of some earlier ones and a constant, by least squares. */
final class Autoregression {
  /** Older rows add time and little else. */
  private static final int MOST_ROWS = 4_000;

  private final double[] values;
  private final int[] lags;
  private final double[] coefficients;
  private final double constant;
  private final double variance;
  private final double degreesOfFreedom;

  /**
   * Fits the values that have all their lags.
   *
   * @param lags rising
   * @param ridge how many typical rows pull each coefficient towards zero
   */
  Autoregression(Series history, double[] values, int[] lags, double ridge) {
    this.values = values;
    this.lags = lags;
    int from = Math.max(lags[lags.length - 1], values.length - MOST_ROWS);
    double[] target = Arrays.copyOfRange(values, from, values.length);
    double size = Sums.dot(values, values, values.length) / values.length;
    double[][] columns = new double[lags.length + 1][];
    Arrays.setAll(
        columns,
        i ->
            i < lags.length
                ? Arrays.copyOfRange(values, from - lags[i], values.length - lags[i])
                : new double[target.length]);
    Arrays.fill(columns[lags.length], Math.sqrt(size));
    coefficients = NormalEquations.regress(columns, target, ridge * size);
    constant = coefficients[lags.length] * Math.sqrt(size);
    double squares = 0;
    for (int t = from; t < values.length; t++) {
      double error = values[t] - constant - sumAt(values, t);
      squares += error * error;
    }
    degreesOfFreedom = history.degreesOfFreedom(target.length, columns.length);
    variance = squares / degreesOfFreedom;
  }

  double[] ahead(int steps) {
    int kept = lags[lags.length - 1];
    double[] path = Arrays.copyOfRange(values, values.length - kept, values.length + steps);
    for (int t = kept; t < path.length; t++) {
      path[t] = constant + sumAt(path, t);
    }
    return Arrays.copyOfRange(path, kept, path.length);
  }

  /** What one error of 1 does to its own step and those after it. */
  double[] echoes(int steps) {
    int kept = lags[lags.length - 1];
    double[] path = new double[kept + steps];
    for (int t = kept; t < path.length; t++) {
      path[t] = t == kept ? 1 : sumAt(path, t);
    }
    return Arrays.copyOfRange(path, kept, path.length);
  }

  /** Each step's error variance, given what an error does to the steps. */
  double[] variances(double[] echoes) {
    double[] variances = new double[echoes.length];
    double sum = 0;
    for (int step = 0; step < echoes.length; step++) {
      sum += echoes[step] * echoes[step];
      variances[step] = variance * sum;
    }
    return variances;
  }

  double degreesOfFreedom() {
    return degreesOfFreedom;
  }

  Map<String, Object> state() {
    Map<String, Object> state = new LinkedHashMap<>();
    state.put("lags", Arrays.stream(lags).boxed().toList());
    state.put("coefficients", Arrays.stream(coefficients, 0, lags.length).boxed().toList());
    state.put("constant", constant);
    state.put("variance", variance);
    state.put(
        "last_values",
        Arrays.stream(values, values.length - lags[lags.length - 1], values.length)
            .boxed()
            .toList());
    return state;
  }

  private double sumAt(double[] path, int t) {
    double sum = 0;
    for (int i = 0; i < lags.length; i++) {
      sum += coefficients[i] * path[t - lags[i]];
    }
    return sum;
  }
}
