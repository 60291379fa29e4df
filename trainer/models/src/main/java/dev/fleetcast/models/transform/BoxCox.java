package dev.fleetcast.models.transform;

import dev.fleetcast.models.Explanation;
import dev.fleetcast.models.numeric.Sums;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The power transform {@code ((y + shift)^lambda - 1) / lambda}, a logarithm when lambda is 0.
 *
 * @param lambda from 0 to 1
 */
public record BoxCox(double lambda, double shift) {
  /** The logarithm. */
  public static final BoxCox LOG = new BoxCox(0, 0);

  /** The logarithm of one more than the value. */
  public static final BoxCox LOG1P = new BoxCox(0, 1);

  /** Powers in eighths need only square roots, and finer ones would not change a forecast. */
  private static final int STEPS = 8;

  /**
   * The power under which the changes between neighbours are likeliest to have one variance.
   *
   * @param values above zero, or NaN where unknown
   */
  public static BoxCox fit(double[] values) {
    double unit = Sums.largest(values);
    double[] squares = new double[STEPS + 1];
    double[] before = new double[STEPS + 1];
    double logs = 0;
    int changes = 0;
    for (int t = 0; t < values.length; t++) {
      double value = values[t] / unit;
      double log = StrictMath.log(value);
      double eighth = Math.sqrt(Math.sqrt(Math.sqrt(value)));
      boolean counts = t > 0 && !Double.isNaN(value + values[t - 1]);
      double power = 1;
      for (int k = 0; k <= STEPS; k++, power *= eighth) {
        double now = k == 0 ? log : power * STEPS / k;
        squares[k] += counts ? (now - before[k]) * (now - before[k]) : 0;
        before[k] = now;
      }
      logs += counts ? log : 0;
      changes += counts ? 1 : 0;
    }
    int best = STEPS;
    double leastLoss = Double.POSITIVE_INFINITY;
    for (int k = STEPS; k >= 0; k--) {
      double loss = changes * StrictMath.log(squares[k]) / 2 - logs * k / STEPS;
      if (loss < leastLoss) {
        best = k;
        leastLoss = loss;
      }
    }
    return new BoxCox((double) best / STEPS, 0);
  }

  /** Whether it is defined from this value up. */
  public boolean covers(double least) {
    return least + shift > 0;
  }

  /** A value on the transformed scale. */
  public double apply(double value) {
    double log = shift == 1 ? StrictMath.log1p(value) : StrictMath.log(value + shift);
    return lambda == 0 ? log : StrictMath.expm1(lambda * log) / lambda;
  }

  /** Back to the original scale. What lies below the transform's range stops at its edge. */
  public double invert(double value) {
    double log = lambda == 0 ? value : StrictMath.log1p(Math.max(-1, lambda * value)) / lambda;
    return shift == 1 ? StrictMath.expm1(log) : StrictMath.exp(log) - shift;
  }

  /** The same for each of the values, in a new array. */
  public double[] invert(double[] values) {
    double[] inverted = new double[values.length];
    Arrays.setAll(inverted, i -> invert(values[i]));
    return inverted;
  }

  /** The same for an explanation. Its parts keep their proportions, and still sum to the whole. */
  public Explanation invert(Explanation explanation) {
    double[] baseline = invert(explanation.baseline());
    Map<String, double[]> parts = new LinkedHashMap<>();
    explanation.attributions().forEach((name, part) -> parts.put(name, part.clone()));
    for (int step = 0; step < baseline.length; step++) {
      double sum = 0;
      for (double[] part : parts.values()) {
        sum += part[step];
      }
      double whole = invert(explanation.baseline()[step] + sum);
      for (double[] part : parts.values()) {
        part[step] *= sum == 0 ? 0 : (whole - baseline[step]) / sum;
      }
    }
    return new Explanation(baseline, parts);
  }
}
