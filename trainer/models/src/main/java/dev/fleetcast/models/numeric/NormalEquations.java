package dev.fleetcast.models.numeric;

/** Least squares by Cholesky. A column that adds nothing to those before it gets no weight. */
public final class NormalEquations {
  /** The share of a column's squared length that must be its own. */
  private static final double INDEPENDENT = 1e-10;

  private NormalEquations() {}

  /**
   * The coefficients that bring the columns nearest to the target, over its length.
   *
   * @param ridge added to each column's sum of squares
   */
  public static double[] regress(double[][] columns, double[] target, double ridge) {
    double[][] gram = gram(columns, target.length);
    double[] moments = new double[columns.length];
    for (int i = 0; i < columns.length; i++) {
      gram[i][i] += ridge;
      moments[i] = Sums.dot(columns[i], target, target.length);
    }
    return solve(gram, moments);
  }

  /** The lower triangle of the columns' products, over their first rows. */
  public static double[][] gram(double[][] columns, int rows) {
    double[][] gram = new double[columns.length][columns.length];
    for (int i = 0; i < columns.length; i++) {
      for (int j = 0; j <= i; j++) {
        gram[i][j] = Sums.dot(columns[i], columns[j], rows);
      }
    }
    return gram;
  }

  /** Solves a symmetric system from its lower triangle, which it overwrites. */
  public static double[] solve(double[][] gram, double[] moments) {
    factor(gram);
    return solveFactored(gram, moments);
  }

  /** Replaces a lower triangle by its factor, in which a dependent column is all zero. */
  public static void factor(double[][] gram) {
    for (int i = 0; i < gram.length; i++) {
      double[] row = gram[i];
      for (int j = 0; j < i; j++) {
        row[j] = gram[j][j] == 0 ? 0 : (row[j] - Sums.dot(row, gram[j], j)) / gram[j][j];
      }
      double own = row[i] - Sums.dot(row, row, i);
      row[i] = own > INDEPENDENT * row[i] ? Math.sqrt(own) : 0;
    }
  }

  /** Solves with the result of {@link #factor}. */
  public static double[] solveFactored(double[][] factor, double[] moments) {
    double[] x = new double[factor.length];
    for (int i = 0; i < x.length; i++) {
      x[i] = factor[i][i] == 0 ? 0 : (moments[i] - Sums.dot(factor[i], x, i)) / factor[i][i];
    }
    for (int i = x.length - 1; i >= 0; i--) {
      x[i] = factor[i][i] == 0 ? 0 : x[i] / factor[i][i];
      for (int j = 0; j < i; j++) {
        x[j] -= factor[i][j] * x[i];
      }
    }
    return x;
  }
}
