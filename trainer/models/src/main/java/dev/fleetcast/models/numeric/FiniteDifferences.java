package dev.fleetcast.models.numeric;

import java.util.Arrays;

/** A sum of squares whose derivatives are found by nudging each parameter towards zero. */
public final class FiniteDifferences implements SumOfSquares {
  private static final double NUDGE = 1e-6;

  private final Residuals function;
  private final double[] residuals;
  private double[][] slopes = new double[0][];

  /** A model's errors as a function of its parameters. */
  public interface Residuals {
    /** Writes the residuals at a point, or returns false if they are undefined there. */
    boolean write(double[] point, double[] residuals);
  }

  /** For a function that writes {@code count} residuals. */
  public FiniteDifferences(Residuals function, int count) {
    this.function = function;
    this.residuals = new double[count];
  }

  @Override
  public double at(double[] point) {
    return function.write(point, residuals)
        ? Sums.dot(residuals, residuals, residuals.length)
        : Double.POSITIVE_INFINITY;
  }

  @Override
  public void linearise(double[] point, double[][] gram, double[] gradient) {
    int count = residuals.length;
    if (slopes.length < point.length) {
      slopes = new double[point.length][count];
    }
    for (int i = 0; i < point.length; i++) {
      double[] slope = slopes[i];
      double[] nudged = point.clone();
      double nudge = point[i] > 0 ? -NUDGE : NUDGE;
      nudged[i] += nudge;
      if (function.write(nudged, slope)) {
        double inverse = 1 / nudge;
        for (int t = 0; t < count; t++) {
          slope[t] = (slope[t] - residuals[t]) * inverse;
        }
      } else {
        Arrays.fill(slope, 0);
      }
      gradient[i] = Sums.dot(slope, residuals, count);
      for (int j = 0; j <= i; j++) {
        gram[i][j] = Sums.dot(slope, slopes[j], count);
      }
    }
  }
}
