package dev.fleetcast.models.arima;

/** Applies polynomials in the lag operator to values that were zero before their first. */
final class Lags {
  private Lags() {}

  /** Adds a multiple of the lagged values to another array. */
  static void add(double[] values, int lag, double factor, double[] sum) {
    if (factor != 0) {
      for (int t = lag; t < values.length; t++) {
        sum[t] += factor * values[t - lag];
      }
    }
  }

  /** Multiplies in place by a polynomial whose lags are multiples of a period. */
  static void multiply(double[] values, double[] polynomial, int period, double[] spare) {
    if (polynomial.length > 1) {
      System.arraycopy(values, 0, spare, 0, values.length);
      for (int i = 1; i < polynomial.length; i++) {
        add(spare, i * period, polynomial[i], values);
      }
    }
  }

  /** Divides in place by a polynomial whose lags are multiples of a period. */
  static void divide(double[] values, double[] polynomial, int period) {
    int order = polynomial.length - 1;
    if (order == 0) {
      return;
    }
    if (period == 1 && order <= 3) {
      divideShort(
          values, polynomial[1], order > 1 ? polynomial[2] : 0, order > 2 ? polynomial[3] : 0);
    } else if (order == 1) {
      add(values, period, -polynomial[1], values);
    } else {
      for (int t = period; t < values.length; t++) {
        double value = values[t];
        for (int i = 1; i <= order && i * period <= t; i++) {
          value -= polynomial[i] * values[t - i * period];
        }
        values[t] = value;
      }
    }
  }

  /** Keeps the last results in registers, so that a step waits on one product and one sum. */
  private static void divideShort(double[] values, double first, double second, double third) {
    double one = 0;
    double two = 0;
    double three = 0;
    for (int t = 0; t < values.length; t++) {
      double value = values[t] - third * three - second * two - first * one;
      three = two;
      two = one;
      one = value;
      values[t] = value;
    }
  }
}
