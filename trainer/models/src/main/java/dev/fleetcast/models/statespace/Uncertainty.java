package dev.fleetcast.models.statespace;

import org.jspecify.annotations.Nullable;

/** The half of the Kalman filter that does not depend on the values: covariance and gain. */
final class Uncertainty {
  /** A one-step variance that changes by a smaller share, for a whole state's length, is steady. */
  private static final double STEADY = 1e-11;

  private final StateSpace system;
  private final int size;
  private final double[][] covariance;
  private final double[][] work;
  private final double[] shared;
  private final double[] gain;
  private @Nullable Decline decline;

  /** That of the last known value's error; 0 if the next is to look for a decline. */
  private double variance;

  private int steadySteps;

  Uncertainty(StateSpace system, double[][] start) {
    this.system = system;
    size = system.size();
    covariance = copyOf(start);
    work = new double[size][size];
    shared = new double[size];
    gain = new double[size];
  }

  double[][] covariance() {
    return covariance;
  }

  /** The share of the last period's error that each state takes. */
  double[] gain() {
    return gain;
  }

  /** Passes a period whose value is known, and returns the variance of its error. */
  double learn() {
    if (steadySteps > size) {
      return variance;
    }
    double next = measure() + system.noise();
    steadySteps = Math.abs(next - variance) <= STEADY * next ? steadySteps + 1 : 0;
    setGain(next);
    if (decline != null) {
      decline.lower(covariance, system, gain, next / variance);
    } else {
      double[][] before = variance == 0 ? copyOf(covariance) : null;
      subtractProduct(covariance, gain, shared);
      system.transition().carry(covariance, system.disturbance(), work);
      decline = before == null ? null : Decline.between(before, covariance, next);
    }
    variance = next;
    return next;
  }

  /** Passes a period whose value is unknown, and returns the variance of its error. */
  double skip() {
    steadySteps = 0;
    decline = null;
    double next = measure() + system.noise();
    system.transition().carry(covariance, system.disturbance(), work);
    return next;
  }

  /** Adds the covariance of a shock that moves the state in a direction. */
  void widen(double[] direction, double shockVariance) {
    for (int i = 0; i < size; i++) {
      shared[i] = -shockVariance * direction[i];
    }
    subtractProduct(covariance, shared, direction);
    steadySteps = 0;
    decline = null;
    variance = 0;
  }

  /** Finds each state's covariance with the noiseless value, and returns that value's variance. */
  private double measure() {
    for (int i = 0; i < size; i++) {
      shared[i] = system.observe(covariance[i]);
    }
    return system.observe(shared);
  }

  private void setGain(double errorVariance) {
    double inverse = 1 / errorVariance;
    for (int i = 0; i < size; i++) {
      gain[i] = shared[i] * inverse;
    }
  }

  static void subtractProduct(double[][] matrix, double[] left, double[] right) {
    for (int i = 0; i < left.length; i++) {
      double[] row = matrix[i];
      double factor = left[i];
      for (int j = 0; factor != 0 && j < right.length; j++) {
        row[j] -= factor * right[j];
      }
    }
  }

  static double[][] copyOf(double[][] matrix) {
    double[][] copy = matrix.clone();
    for (int i = 0; i < copy.length; i++) {
      copy[i] = matrix[i].clone();
    }
    return copy;
  }
}
