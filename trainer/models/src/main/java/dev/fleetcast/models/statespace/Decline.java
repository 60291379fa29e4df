package dev.fleetcast.models.statespace;

import org.jspecify.annotations.Nullable;

/**
 * A fall in the state's covariance, over one period, that is a weight times a direction times
 * itself. Chandrasekhar's recursion gives the next period's fall from it, with no matrix product.
 * ARIMA models fall so, until their first gap.
 */
final class Decline {
  /** What is left beside the one direction must be rounding, as a share of the variance. */
  private static final double ROUNDING = 1e-12;

  private final double[] direction;
  private final double[] work;
  private double weight;

  private Decline(double[] direction, double weight) {
    this.direction = direction;
    this.weight = weight;
    work = new double[direction.length];
  }

  /** The fall between two covariances, if it has one direction. */
  static @Nullable Decline between(double[][] before, double[][] after, double variance) {
    int size = before.length;
    int pivot = 0;
    for (int i = 1; i < size; i++) {
      if (before[i][i] - after[i][i] > before[pivot][pivot] - after[pivot][pivot]) {
        pivot = i;
      }
    }
    double[] direction = new double[size];
    for (int i = 0; i < size; i++) {
      direction[i] = before[pivot][i] - after[pivot][i];
    }
    double weight = direction[pivot] > ROUNDING * variance ? 1 / direction[pivot] : 0;
    for (int i = 0; i < size; i++) {
      for (int j = 0; j <= i; j++) {
        double left = before[i][j] - after[i][j] - weight * direction[i] * direction[j];
        if (!(Math.abs(left) <= ROUNDING * variance)) {
          return null;
        }
      }
    }
    return new Decline(direction, weight);
  }

  /**
   * Becomes the next period's fall, and takes that from the covariance.
   *
   * @param growth this period's error variance over the last one's
   */
  void lower(double[][] covariance, StateSpace system, double[] gain, double growth) {
    system.advance(direction, gain, -system.observe(direction), work);
    weight *= growth;
    for (int i = 0; i < direction.length; i++) {
      work[i] = weight * direction[i];
    }
    Uncertainty.subtractProduct(covariance, work, direction);
  }
}
