package dev.fleetcast.models.statespace;

/**
 * One pass of the Kalman filter over several columns, which share its gains. It skips unknown
 * periods, except those first ones that settle the diffuse states: there it takes the bridge.
 */
final class KalmanFilter {
  private final StateSpace system;
  private final Uncertainty uncertainty;
  private final Determinant determinant = new Determinant();
  private final double[][] states;
  private final double[][] errors;
  private final double[] work;

  KalmanFilter(StateSpace system, Sample sample, double[]... columns) {
    this.system = system;
    int opening = system.diffuse().length;
    uncertainty = new Uncertainty(system, system.start());
    states = new double[columns.length][system.size()];
    errors = new double[columns.length][sample.knownFrom(opening)];
    work = new double[system.size()];
    Uncertainty infinite = new Uncertainty(system, diffuseCovariance());
    double[][] calm = new double[system.size()][system.size()];
    for (int t = 0; t < opening; t++) {
      uncertainty.settle(infinite, calm);
      for (int column = 0; column < columns.length; column++) {
        learn(states[column], columns[column][t]);
      }
    }
    int count = 0;
    for (int t = opening; t < sample.length(); t++) {
      if (sample.isKnown(t)) {
        learn(columns, t, count++);
      } else {
        uncertainty.skip();
        for (double[] state : states) {
          carry(state, work);
        }
      }
    }
  }

  /** Each column's one-step errors, in standard deviations, at the known periods. */
  double[][] errors() {
    return errors;
  }

  Determinant determinant() {
    return determinant;
  }

  /** Each column's expected state in the period after the last. */
  double[][] states() {
    return states;
  }

  double[][] covariance() {
    return uncertainty.covariance();
  }

  /** Each column's forecasts. */
  double[][] means(int horizon) {
    double[][] means = new double[states.length][horizon];
    double[] spare = new double[system.size()];
    for (int column = 0; column < states.length; column++) {
      double[] state = states[column].clone();
      for (int step = 0; step < horizon; step++) {
        means[column][step] = system.observe(state);
        carry(state, spare);
      }
    }
    return means;
  }

  /** The variances of the forecasts' errors. */
  double[] variances(int horizon) {
    Uncertainty ahead = new Uncertainty(system, covariance());
    double[] variances = new double[horizon];
    for (int step = 0; step < horizon; step++) {
      variances[step] = ahead.skip();
    }
    return variances;
  }

  private void learn(double[][] columns, int t, int place) {
    double variance = uncertainty.learn();
    determinant.multiply(variance);
    double weight = 1 / Math.sqrt(variance);
    for (int column = 0; column < columns.length; column++) {
      errors[column][place] = weight * learn(states[column], columns[column][t]);
    }
  }

  private double learn(double[] state, double value) {
    double error = value - system.observe(state);
    system.advance(state, uncertainty.gain(), error, work);
    return error;
  }

  private void carry(double[] state, double[] spare) {
    system.advance(state, state, 0, spare);
  }

  private double[][] diffuseCovariance() {
    double[][] covariance = new double[system.size()][system.size()];
    for (double[] direction : system.diffuse()) {
      for (int i = 0; i < direction.length; i++) {
        for (int j = 0; direction[i] != 0 && j < direction.length; j++) {
          covariance[i][j] += direction[i] * direction[j];
        }
      }
    }
    return covariance;
  }
}
