package dev.fleetcast.models.arima;

import dev.fleetcast.models.statespace.Determinant;
import dev.fleetcast.models.statespace.Polynomials;
import dev.fleetcast.models.statespace.StateSpace;
import dev.fleetcast.models.statespace.Transition;
import java.util.Arrays;

/** The stationary process ar(B) w = ma(B) e, whose shocks e have variance 1. */
final class Arma {
  /** Once a one-step variance is this near 1, the gains no longer change. */
  private static final double STEADY = 1e-9;

  /** A one-step variance is never below 1, unless rounding has taken over. */
  private static final double LEAST_SOUND = 1 - 1e-4;

  /**
   * Several roots near the unit circle swell the variance until it leaves no digits for a shock.
   */
  private static final double MOST_VARIANCE = 1e8;

  private final double[] ar;
  private final double[] ma;
  private final boolean sound;

  /** The covariance of the first value with each element of Harvey's state, and then a zero. */
  private final double[] firstColumn;

  Arma(double[] ar, double[] ma) {
    this.ar = ar;
    this.ma = ma;
    int size = Math.max(ar.length, ma.length);
    double[] pure = Polynomials.autocovariances(ar, size + ma.length - 2);
    double[] covariances = autocovariances(pure, size - 1);
    sound = pure[0] >= LEAST_SOUND && Math.max(pure[0], covariances[0]) < MOST_VARIANCE;
    firstColumn = Arrays.copyOf(covariances, size + 1);
    filter(covariances, firstColumn);
  }

  boolean isSound() {
    return sound;
  }

  /**
   * Writes the residuals of the exact likelihood of gapless values, by Chandrasekhar's recursions.
   * They follow the change in the state's covariance, which has rank one, so a step costs as much
   * as the state is long, not its square.
   *
   * @return false if the process is too near a unit root for them
   */
  boolean whiten(double[] values, double[] residuals) {
    int length = values.length;
    int size = firstColumn.length - 1;
    // Both slide along with time, which saves shifting them.
    double[] pending = Arrays.copyOf(values, length + size);
    double[] change = new double[length + size];
    filter(values, pending);
    double[] gain = Arrays.copyOfRange(firstColumn, 1, size + 1);
    double variance = firstColumn[0];
    for (int i = 0; i < size; i++) {
      change[i] = gain[i] - element(ar, i + 1) * variance;
    }
    Determinant determinant = new Determinant();
    int t = 0;
    for (; t < length && (variance > 1 + STEADY || t < ar.length); t++) {
      double inverse = 1 / variance;
      double error = pending[t] * inverse;
      double turn = change[t] * inverse;
      residuals[t] = pending[t] * Math.sqrt(inverse);
      determinant.multiply(variance);
      variance -= turn * change[t];
      int width = Math.max(ma.length - 1, ar.length - 1 - t);
      for (int i = 0, ahead = t + 1; i < width; i++, ahead++) {
        double oldGain = gain[i];
        double oldChange = change[ahead];
        pending[ahead] -= oldGain * error;
        change[ahead] = oldChange - turn * oldGain;
        gain[i] = oldGain - turn * oldChange;
      }
    }
    for (; t < length; t++) {
      double error = pending[t];
      residuals[t] = error;
      for (int i = 1; i < ma.length; i++) {
        pending[t + i] -= ma[i] * error;
      }
    }
    determinant.scale(residuals, length);
    return sound && variance > LEAST_SOUND;
  }

  /** Harvey's form of the process whose differences are this one. */
  StateSpace integrated(Differences differences) {
    double[] whole = differences.times(ar);
    int size = Math.max(whole.length - 1, ma.length);
    Transition transition = new Transition(size);
    double[][] disturbance = new double[size][size];
    for (int i = 0; i < size; i++) {
      if (i + 1 < size) {
        transition.set(i, i + 1, 1);
      }
      transition.set(i, 0, -element(whole, i + 1));
      for (int j = 0; j < size; j++) {
        disturbance[i][j] = element(ma, i) * element(ma, j);
      }
    }
    // Values before the first enter the state only as multiples of the autoregression.
    double[][] diffuse = new double[differences.lost()][size];
    for (int i = 0; i < diffuse.length; i++) {
      System.arraycopy(ar, 0, diffuse[i], i, ar.length);
    }
    return new StateSpace(
        transition,
        new int[] {0},
        0,
        disturbance,
        stationaryCovariance(size),
        diffuse,
        diffuse.length);
  }

  /** Solves P = T P T' + Q from its last corner back, given its first column. */
  private double[][] stationaryCovariance(int size) {
    double[][] covariance = new double[size][size];
    for (int i = Math.min(size, firstColumn.length - 1) - 1; i >= 0; i--) {
      for (int j = 0; j <= i; j++) {
        double rowLag = element(ar, i + 1);
        double columnLag = element(ar, j + 1);
        covariance[i][j] =
            (i + 1 < size ? covariance[i + 1][j + 1] : 0)
                + rowLag * columnLag * firstColumn[0]
                - rowLag * firstColumn[j + 1]
                - columnLag * firstColumn[i + 1]
                + element(ma, i) * element(ma, j);
        covariance[j][i] = covariance[i][j];
      }
    }
    return covariance;
  }

  /** From those of the autoregression alone. */
  private double[] autocovariances(double[] pure, int lags) {
    double[] covariances = new double[lags + 1];
    for (int gap = 0; gap < ma.length; gap++) {
      double weight = 0;
      for (int i = gap; i < ma.length; i++) {
        weight += ma[i] * ma[i - gap];
      }
      for (int lag = 0; weight != 0 && lag <= lags; lag++) {
        covariances[lag] += weight * (pure[lag + gap] + (gap == 0 ? 0 : pure[Math.abs(lag - gap)]));
      }
    }
    return covariances;
  }

  /** Turns a copy of some values into ar(B) of them. */
  private void filter(double[] values, double[] copy) {
    for (int lag = 1; lag < ar.length; lag++) {
      Lags.add(values, lag, ar[lag], copy);
    }
  }

  private static double element(double[] polynomial, int lag) {
    return lag < polynomial.length ? polynomial[lag] : 0;
  }
}
