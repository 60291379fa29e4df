package dev.fleetcast.models.statespace;

import dev.fleetcast.models.numeric.Sums;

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
    int opening = system.opening();
    uncertainty = new Uncertainty(system, system.start());
    states = new double[columns.length][system.size()];
    errors = new double[columns.length][opening + sample.knownFrom(opening)];
    work = new double[system.size()];
    open(columns);
    int count = opening;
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

  /** The independent errors: one for each known period, less one for each diffuse direction. */
  int count() {
    return errors[0].length - system.diffuse().length;
  }

  /** Each column's errors, in standard deviations, at the known periods. */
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

  /**
   * Passes the opening by de Jong's method: each diffuse direction is filtered as one more column,
   * and then regressed out. Unlike a recursion on the first few values, that stays accurate when
   * they can barely tell the directions apart.
   */
  private void open(double[][] columns) {
    int opening = system.opening();
    double[][] directions = Uncertainty.copyOf(system.diffuse());
    double[][] traces = new double[directions.length][opening];
    for (int t = 0; t < opening; t++) {
      double weight = learn(columns, t, t);
      for (int i = 0; i < directions.length; i++) {
        traces[i][t] = weight * learn(directions[i], 0);
      }
    }
    for (int i = 0; i < directions.length; i++) {
      double[] trace = traces[i];
      double[] direction = directions[i];
      double squares = Sums.dot(trace, trace, opening);
      determinant.multiply(squares);
      for (int j = i + 1; j < directions.length; j++) {
        regressOut(trace, direction, squares, traces[j], directions[j]);
      }
      for (int column = 0; column < columns.length; column++) {
        regressOut(trace, direction, squares, errors[column], states[column]);
      }
      uncertainty.widen(direction, 1 / squares);
    }
  }

  private static void regressOut(
      double[] trace, double[] direction, double squares, double[] errors, double[] state) {
    double share = Sums.dot(trace, errors, trace.length) / squares;
    for (int t = 0; t < trace.length; t++) {
      errors[t] -= share * trace[t];
    }
    for (int i = 0; i < state.length; i++) {
      state[i] -= share * direction[i];
    }
  }

  /** Passes a known period, and returns what standardises its errors. */
  private double learn(double[][] columns, int t, int place) {
    double variance = uncertainty.learn();
    determinant.multiply(variance);
    double weight = 1 / Math.sqrt(variance);
    for (int column = 0; column < columns.length; column++) {
      errors[column][place] = weight * learn(states[column], columns[column][t]);
    }
    return weight;
  }

  private double learn(double[] state, double value) {
    double error = value - system.observe(state);
    system.advance(state, uncertainty.gain(), error, work);
    return error;
  }

  private void carry(double[] state, double[] spare) {
    system.advance(state, state, 0, spare);
  }
}
