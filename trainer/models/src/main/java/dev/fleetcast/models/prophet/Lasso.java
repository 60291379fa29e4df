package dev.fleetcast.models.prophet;

import dev.fleetcast.models.numeric.NormalEquations;
import dev.fleetcast.models.numeric.Sums;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Least squares in which the first coefficients have normal priors and the rest Laplace ones. It
 * keeps the set of those that are not zero, and solves for them exactly: neighbouring bends are too
 * alike for coordinate descent.
 */
final class Lasso {
  /** For each column. A column rarely enters more than once or twice. */
  private static final int MOST_MOVES = 4;

  /** A pull that is within rounding of the penalty brings nothing in. */
  private static final double SLACK = 1 + 1e-7;

  private final double[][] gram;
  private final double[] moments;
  private final double squares;
  private final double[] precisions;
  private final double laplaceScale;
  private final double[] coefficients;

  private int[] active = {};
  private double[][] factor = {};

  /**
   * Prepares a search from {@code start}.
   *
   * @param precisions of the normal priors
   */
  Lasso(
      double[][] columns,
      double[] target,
      double[] precisions,
      double laplaceScale,
      double[] start) {
    this.precisions = precisions;
    this.laplaceScale = laplaceScale;
    coefficients = start.clone();
    gram = new double[columns.length][columns.length];
    moments = new double[columns.length];
    for (int i = 0; i < columns.length; i++) {
      for (int j = 0; j <= i; j++) {
        gram[i][j] = Sums.dot(columns[i], columns[j], target.length);
        gram[j][i] = gram[i][j];
      }
      moments[i] = Sums.dot(columns[i], target, target.length);
    }
    squares = Sums.dot(target, target, target.length);
  }

  /** The latest solution. The array is shared. */
  double[] coefficients() {
    return coefficients;
  }

  /** How many coefficients the solution estimates. */
  int activeCount() {
    return active.length;
  }

  /** The solution's sum of squared errors, which rounding may leave just below zero. */
  double squaredErrors() {
    double sum = squares;
    for (int i : active) {
      sum -= coefficients[i] * (moments[i] + pull(i));
    }
    return sum;
  }

  /** The variance of the fit at one row of other columns, for each unit of noise variance. */
  double leverage(double[][] columns, int row) {
    double[] values = new double[active.length];
    Arrays.setAll(values, k -> columns[active[k]][row]);
    return Sums.dot(values, NormalEquations.solveFactored(factor, values), values.length);
  }

  /** Moves to the mode for a noise variance. */
  void solve(double variance) {
    double penalty = variance / laplaceScale;
    double[] signs = new double[coefficients.length];
    for (int i = precisions.length; i < signs.length; i++) {
      signs[i] = Math.signum(coefficients[i]);
    }
    for (int move = 0; move < MOST_MOVES * signs.length; move++) {
      if (descend(signs, variance, penalty)) {
        int entrant = strongestIdle(signs, penalty * SLACK);
        if (entrant < 0) {
          return;
        }
        signs[entrant] = Math.signum(pull(entrant));
      }
    }
  }

  /** Heads for the optimum with these signs; false if a coefficient reached zero on the way. */
  private boolean descend(double[] signs, double variance, double penalty) {
    active =
        IntStream.range(0, signs.length)
            .filter(i -> i < precisions.length || signs[i] != 0)
            .toArray();
    factor = new double[active.length][];
    double[] pulls = new double[active.length];
    for (int k = 0; k < active.length; k++) {
      int i = active[k];
      factor[k] = new double[k + 1];
      for (int j = 0; j <= k; j++) {
        factor[k][j] = gram[i][active[j]];
      }
      double ridge = i < precisions.length ? variance * precisions[i] : 0;
      factor[k][k] += ridge;
      pulls[k] = pull(i) - ridge * coefficients[i] - penalty * signs[i];
    }
    NormalEquations.factor(factor);
    double[] change = NormalEquations.solveFactored(factor, pulls);
    double share = 1;
    int leaver = -1;
    for (int k = precisions.length; k < active.length; k++) {
      int i = active[k];
      if (signs[i] * (coefficients[i] + share * change[k]) < 0) {
        share = -coefficients[i] / change[k];
        leaver = i;
      }
    }
    for (int k = 0; k < active.length; k++) {
      coefficients[active[k]] += share * change[k];
    }
    if (leaver >= 0) {
      coefficients[leaver] = 0;
      signs[leaver] = 0;
    }
    return leaver < 0;
  }

  private int strongestIdle(double[] signs, double threshold) {
    int strongest = -1;
    double largest = threshold;
    for (int i = precisions.length; i < signs.length; i++) {
      double size = signs[i] == 0 ? Math.abs(pull(i)) : 0;
      if (size > largest) {
        largest = size;
        strongest = i;
      }
    }
    return strongest;
  }

  /** A column's product with the errors. */
  private double pull(int column) {
    return moments[column] - Sums.dot(gram[column], coefficients, coefficients.length);
  }
}
