package dev.fleetcast.models.arima;

import dev.fleetcast.models.numeric.SumOfSquares;
import dev.fleetcast.models.numeric.Sums;
import java.util.Arrays;

/**
 * The squared errors of differenced values, given that all before the first were at the mean. It
 * approximates the likelihood, and its derivatives cost one more filter a factor.
 */
final class ConditionalSquares implements SumOfSquares {
  private final Shape shape;
  private final double[] values;
  private final double[][] polynomials = new double[Shape.FACTORS][];
  private final double[] errors;
  private final double[] spare;
  private final double[][] slopes;

  /** Its point is the shape's, and then the mean if there is one. */
  ConditionalSquares(Shape shape, double[] values) {
    this.shape = shape;
    this.values = values;
    errors = new double[values.length];
    spare = new double[values.length];
    slopes = new double[shape.estimated()][];
    Arrays.setAll(slopes, i -> new double[values.length]);
  }

  @Override
  public double at(double[] point) {
    for (int factor = 0; factor < Shape.FACTORS; factor++) {
      polynomials[factor] = shape.polynomial(point, factor);
    }
    double mean = shape.hasMean() ? point[shape.size()] : 0;
    for (int t = 0; t < errors.length; t++) {
      errors[t] = values[t] - mean;
    }
    toErrors(errors);
    return Sums.dot(errors, errors, errors.length);
  }

  @Override
  public void linearise(double[] point, double[][] gram, double[] gradient) {
    for (int factor = 0; factor < Shape.FACTORS; factor++) {
      if (shape.order(factor) > 0) {
        differentiate(point, factor);
      }
    }
    if (shape.hasMean()) {
      Arrays.fill(slopes[shape.size()], -1);
      toErrors(slopes[shape.size()]);
    }
    for (int i = 0; i < slopes.length; i++) {
      gradient[i] = Sums.dot(slopes[i], errors, errors.length);
      for (int j = 0; j <= i; j++) {
        gram[i][j] = Sums.dot(slopes[i], slopes[j], errors.length);
      }
    }
  }

  private void toErrors(double[] series) {
    for (int factor = 0; factor < Shape.FACTORS; factor++) {
      if (Shape.isMovingAverage(factor)) {
        Lags.divide(series, polynomials[factor], shape.period(factor));
      } else {
        Lags.multiply(series, polynomials[factor], shape.period(factor), spare);
      }
    }
  }

  /** The slope along a factor's coefficient is a lag of the errors divided by that factor. */
  private void differentiate(double[] point, int factor) {
    double[] polynomial = polynomials[factor];
    int period = shape.period(factor);
    System.arraycopy(errors, 0, spare, 0, errors.length);
    Lags.divide(spare, polynomial, period);
    double sign = Shape.isMovingAverage(factor) ? -1 : 1;
    for (int i = shape.offset(factor); i < shape.offset(factor + 1); i++) {
      // The polynomial is linear in each reflection coefficient, so any step is exact.
      double[] moved = point.clone();
      moved[i]++;
      double[] other = shape.polynomial(moved, factor);
      Arrays.fill(slopes[i], 0);
      for (int lag = 1; lag < polynomial.length; lag++) {
        Lags.add(spare, lag * period, sign * (other[lag] - polynomial[lag]), slopes[i]);
      }
    }
  }
}
