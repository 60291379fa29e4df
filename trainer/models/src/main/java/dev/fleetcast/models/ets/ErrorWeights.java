package dev.fleetcast.models.ets;

import dev.fleetcast.models.season.Decomposition;
import dev.fleetcast.models.season.SeasonalPattern;
import java.util.Arrays;

/**
 * What each period's error is multiplied by before it is squared.
 *
 * <p>Multiplicative errors are taken relative to one pilot forecast, not to each candidate's own.
 * That keeps divisions and logs out of the search, and no candidate can shrink its errors by
 * forecasting high.
 */
final class ErrorWeights {
  private static final double PILOT_ALPHA = 0.5;
  private static final double LN_2 = 0.6931471805599453;
  private static final int PRODUCT_RUN = 16;

  private final float[] weights;
  private final double squareSum;
  private final double logSum;

  private ErrorWeights(float[] weights, double squareSum, double logSum) {
    this.squareSum = squareSum;
    this.weights = weights;
    this.logSum = logSum;
  }

  static ErrorWeights equal(int length) {
    float[] ones = new float[length];
    Arrays.fill(ones, 1);
    return new ErrorWeights(ones, length, 0);
  }

  /** The inverses of a simple smoother's one-step forecasts of a positive series. */
  static ErrorWeights relative(Decomposition decomposition) {
    double[] values = decomposition.values();
    SeasonalPattern factors = decomposition.multiplicative();
    SeasonalPattern pattern = factors == null ? SeasonalPattern.NONE : factors;
    double[] adjusted = pattern.removeFrom(values);
    float[] weights = new float[values.length];
    double level = adjusted[0];
    double squareSum = 0;
    // The log of a product, kept in range by powers of two, saves a log a period.
    double product = 1;
    long exponents = 0;
    for (int t = 0; t < values.length; t++) {
      weights[t] = (float) (adjusted[t] / (values[t] * level));
      level = (1 - PILOT_ALPHA) * level + PILOT_ALPHA * adjusted[t];
      squareSum += (double) weights[t] * weights[t];
      product *= weights[t];
      if (t % PRODUCT_RUN == 0) {
        int exponent = Math.getExponent(product);
        exponents += exponent;
        product = Math.scalb(product, -exponent);
      }
    }
    return new ErrorWeights(weights, squareSum, StrictMath.log(product) + exponents * LN_2);
  }

  /** One weight a period. The array is shared: do not change it. */
  float[] values() {
    return weights;
  }

  /** The weighted sum of squares if every error had this size. */
  double squaredErrorsOf(double error) {
    return squareSum * error * error;
  }

  /** Minus twice the log likelihood of a weighted sum of squared errors, less a constant. */
  double deviance(double squaredErrors) {
    return weights.length * StrictMath.log(squaredErrors) - 2 * logSum;
  }
}
