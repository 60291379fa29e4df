package dev.fleetcast.models.arima;

import dev.fleetcast.models.numeric.FiniteDifferences;
import dev.fleetcast.models.numeric.LevenbergMarquardt;
import dev.fleetcast.models.numeric.SumOfSquares;
import dev.fleetcast.models.numeric.Sums;
import dev.fleetcast.models.statespace.Solution;
import java.util.Arrays;

/** Differenced values, in units of their root mean square, and the searches that run on them. */
final class Differenced {
  private static final double FIRST_RETREAT = 0x1p-9;

  private final double[] values;
  private final double mean;

  /** Keeps the last {@code most} differences. */
  Differenced(double[] levels, Differences differences, int most) {
    double[] all = differences.apply(levels);
    values = Arrays.copyOfRange(all, Math.max(0, all.length - most), all.length);
    double squares = Sums.dot(values, values, values.length) / values.length;
    // What is only rounding must not be blown up into a signal.
    double inverse = squares > Solution.LEAST_VARIANCE ? 1 / Math.sqrt(squares) : 0;
    for (int t = 0; t < values.length; t++) {
      values[t] *= inverse;
    }
    mean = Sums.mean(values, 0, values.length);
  }

  /** A shape's point of white noise, with the mean last if it has one. */
  double[] start(Shape shape) {
    double[] point = new double[shape.estimated()];
    Arrays.fill(point, shape.size(), point.length, mean);
    return point;
  }

  /**
   * Moves a point towards the least conditional sum of squares, in place.
   *
   * @return minus twice the exact log likelihood there, less a constant
   */
  double approximate(Shape shape, double[] point, LevenbergMarquardt search) {
    search.minimise(new ConditionalSquares(shape, values), point, shape.box());
    SumOfSquares likelihood = likelihood(shape);
    double squares = likelihood.at(point);
    // Conditional squares can go nearer to unit roots than the likelihood can follow.
    for (double retreat = FIRST_RETREAT; !Double.isFinite(squares) && retreat <= 1; retreat *= 2) {
      for (int i = 0; i < shape.size(); i++) {
        point[i] *= 1 - retreat;
      }
      squares = likelihood.at(point);
    }
    return values.length * StrictMath.log(squares / values.length + Solution.LEAST_VARIANCE);
  }

  /** Moves a point towards the greatest exact likelihood, in place. */
  void maximise(Shape shape, double[] point, LevenbergMarquardt search) {
    search.minimise(likelihood(shape), point, shape.box());
  }

  private SumOfSquares likelihood(Shape shape) {
    double[] centred = values.clone();
    return new FiniteDifferences(
        (point, residuals) -> {
          if (shape.hasMean()) {
            double level = point[shape.size()];
            for (int t = 0; t < centred.length; t++) {
              centred[t] = values[t] - level;
            }
          }
          return shape.isClearlyInvertible(point)
              && shape.process(point).whiten(centred, residuals);
        },
        values.length);
  }
}
