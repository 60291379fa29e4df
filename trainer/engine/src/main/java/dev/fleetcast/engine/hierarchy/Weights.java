package dev.fleetcast.engine.hierarchy;

import dev.fleetcast.models.numeric.Sums;
import java.util.Arrays;

/**
 * A covariance of the nodes' errors, as a diagonal plus a product {@code U U'} of low rank.
 *
 * @param factors by node, its row of {@code U}; empty where that is zero
 */
@SuppressWarnings("ArrayRecordComponent")
record Weights(double[] diagonal, double[][] factors, int rank) {
  /** With fewer errors than this, a node's own band tells its variance better. */
  static final int LEAST_ERRORS = 8;

  /** Keeps the matrix invertible when all errors move as one. */
  private static final double LEAST_SHRINKAGE = 1e-3;

  /** A forecast that is always off by the same amount has no variance, but earns no trust. */
  private static final double LEAST_SHARE_OF_SQUARES = 0.1;

  /** The least variance, as a share of the usual one. */
  private static final double NEXT_TO_NONE = 1e-9;

  private static final double[] NONE = new double[0];

  static Weights diagonal(double[] variances) {
    double[][] factors = new double[variances.length][];
    Arrays.fill(factors, NONE);
    return new Weights(variances, factors, 0);
  }

  /**
   * Each node's mean squared error.
   *
   * @param errors by node and period, NaN where unknown
   * @param own by node, the variance that its band implies
   */
  static Weights variances(double[][] errors, double[] own) {
    double[] variances = own.clone();
    for (int node = 0; node < own.length; node++) {
      int known = known(errors[node]);
      if (known >= LEAST_ERRORS) {
        variances[node] = squaresAbout(errors[node], 0) / known;
      }
    }
    return diagonal(floored(variances));
  }

  /** The errors' covariance, shrunk towards its diagonal as Schäfer and Strimmer (2005) propose. */
  static Weights shrunk(double[][] errors, double[] own) {
    int periods = errors[0].length;
    double[] variances = own.clone();
    double[] totals = own.clone();
    double[][] rows = new double[own.length][];
    for (int node = 0; node < own.length; node++) {
      rows[node] = NONE;
      int known = known(errors[node]);
      if (known >= LEAST_ERRORS) {
        double mean = mean(errors[node], known);
        double squares = squaresAbout(errors[node], mean);
        variances[node] = squares / (known - 1);
        totals[node] = Math.max(variances[node], LEAST_SHARE_OF_SQUARES * mean * mean);
        rows[node] = squares > 0 ? standardised(errors[node], mean, squares) : NONE;
      }
    }
    double shrinkage = shrinkage(rows, periods);
    for (int node = 0; node < own.length; node++) {
      double shared = rows[node].length == 0 ? 0 : (1 - shrinkage) * variances[node];
      double scale = Math.sqrt(shared);
      for (int t = 0; t < rows[node].length; t++) {
        rows[node][t] *= scale;
      }
      totals[node] -= shared;
    }
    return shrinkage == 1 ? diagonal(floored(totals)) : new Weights(floored(totals), rows, periods);
  }

  /**
   * The correlations' estimated variance over their squares. Both sums over all pairs of nodes
   * follow from the products of the periods, so no pair is ever visited.
   */
  private static double shrinkage(double[][] rows, int periods) {
    double[][] gram = new double[periods][periods];
    double fourths = 0;
    int nodes = 0;
    for (double[] row : rows) {
      nodes += row.length == 0 ? 0 : 1;
      addOuter(gram, row, 1);
      for (double value : row) {
        fourths += value * value * value * value;
      }
    }
    double correlations = -nodes;
    double products = -fourths;
    for (int t = 0; t < periods; t++) {
      correlations += 2 * Sums.dot(gram[t], gram[t], t) + gram[t][t] * gram[t][t];
      products += gram[t][t] * gram[t][t];
    }
    double share = (periods * products - correlations) / (periods - 1) / correlations;
    return nodes > 1 && correlations > 0 && share < 1 ? Math.max(LEAST_SHRINKAGE, share) : 1;
  }

  /** Adds a multiple of a row's products with itself to a lower triangle. */
  static void addOuter(double[][] triangle, double[] row, double times) {
    for (int i = 0; i < row.length; i++) {
      double[] target = triangle[i];
      double factor = times * row[i];
      for (int j = 0; j <= i; j++) {
        target[j] += factor * row[j];
      }
    }
  }

  /** Centred and of length 1, with zero for an unknown error. */
  private static double[] standardised(double[] errors, double mean, double squares) {
    double length = Math.sqrt(squares);
    double[] row = new double[errors.length];
    for (int t = 0; t < row.length; t++) {
      row[t] = Double.isNaN(errors[t]) ? 0 : (errors[t] - mean) / length;
    }
    return row;
  }

  /** A node that never errs is all but fixed, in any unit. */
  private static double[] floored(double[] variances) {
    double[] positive = Arrays.stream(variances).filter(each -> each > 0).sorted().toArray();
    double least = positive.length == 0 ? 1 : NEXT_TO_NONE * positive[positive.length / 2];
    Arrays.setAll(variances, node -> variances[node] > least ? variances[node] : least);
    return variances;
  }

  private static int known(double[] errors) {
    int known = 0;
    for (double error : errors) {
      known += Double.isNaN(error) ? 0 : 1;
    }
    return known;
  }

  private static double mean(double[] errors, int known) {
    double sum = 0;
    for (double error : errors) {
      sum += Double.isNaN(error) ? 0 : error;
    }
    return sum / known;
  }

  private static double squaresAbout(double[] errors, double centre) {
    double sum = 0;
    for (double error : errors) {
      sum += Double.isNaN(error) ? 0 : (error - centre) * (error - centre);
    }
    return sum;
  }
}
