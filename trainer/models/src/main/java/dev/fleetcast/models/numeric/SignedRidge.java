package dev.fleetcast.models.numeric;

import java.util.Arrays;

/** Penalised least squares in which a coefficient may be held to one sign. */
public final class SignedRidge {
  private SignedRidge() {}

  /**
   * Solves from the lower triangle. A column whose coefficient has the wrong sign is left out.
   *
   * @param penalties infinite for a column to leave out
   * @param signs 1, -1, or 0 for either
   */
  public static double[] solve(double[][] gram, double[] moments, double[] penalties, int[] signs) {
    double[] own = penalties.clone();
    while (true) {
      double[] coefficients = NormalEquations.solveFactored(factor(gram, own), moments);
      int worst = -1;
      double furthest = 0;
      for (int i = 0; i < own.length; i++) {
        if (coefficients[i] * signs[i] < furthest) {
          furthest = coefficients[i] * signs[i];
          worst = i;
        }
      }
      if (worst < 0) {
        return coefficients;
      }
      own[worst] = Double.POSITIVE_INFINITY;
    }
  }

  /** The Cholesky factor of the penalised system. */
  public static double[][] factor(double[][] gram, double[] penalties) {
    double[][] system = new double[gram.length][];
    for (int i = 0; i < system.length; i++) {
      system[i] = Arrays.copyOf(gram[i], i + 1);
      // The factor drops a column with no length of its own.
      system[i][i] = Double.isInfinite(penalties[i]) ? 0 : gram[i][i] + penalties[i];
    }
    NormalEquations.factor(system);
    return system;
  }
}
