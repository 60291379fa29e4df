package dev.fleetcast.engine.hierarchy;

import dev.fleetcast.models.numeric.Sums;
import java.util.Arrays;
import java.util.function.UnaryOperator;

/** Solves a positive definite system that is known only by its products with vectors. */
final class ConjugateGradients {
  private static final int MOST_ITERATIONS = 2_000;

  /** The share of the squared residual that may remain. */
  private static final double TOLERANCE = 1e-22;

  private ConjugateGradients() {}

  /**
   * Fills {@code x}, from zero. Every iterate is nearer the solution than the one before.
   *
   * @param diagonal the matrix's, or something near it
   * @return whether it converged
   */
  static boolean solve(
      UnaryOperator<double[]> matrix, double[] diagonal, double[] target, double[] x) {
    int n = x.length;
    double[] residual = target.clone();
    double[] scaled = new double[n];
    Arrays.setAll(scaled, i -> residual[i] / diagonal[i]);
    double[] direction = scaled.clone();
    double size = Sums.dot(residual, scaled, n);
    double enough = TOLERANCE * size;
    for (int iteration = 0; iteration < MOST_ITERATIONS && size > enough; iteration++) {
      double[] product = matrix.apply(direction);
      double step = size / Sums.dot(direction, product, n);
      for (int i = 0; i < n; i++) {
        x[i] += step * direction[i];
        residual[i] -= step * product[i];
        scaled[i] = residual[i] / diagonal[i];
      }
      double next = Sums.dot(residual, scaled, n);
      double kept = next / size;
      for (int i = 0; i < n; i++) {
        direction[i] = scaled[i] + kept * direction[i];
      }
      size = next;
    }
    return Double.isFinite(size) && size <= enough;
  }
}
