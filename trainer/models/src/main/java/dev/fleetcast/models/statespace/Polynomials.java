package dev.fleetcast.models.statespace;

/** Polynomials in the lag operator, as arrays of coefficients from the constant 1 on. */
public final class Polynomials {
  /** The largest size of a reflection coefficient. At 1 a root would be on the unit circle. */
  public static final double MOST_REFLECTION = 0.999;

  /** Leaves room for two reflection coefficients at their bound, but not for three. */
  public static final double LEAST_MARGIN = 1e-6;

  private Polynomials() {}

  /**
   * The polynomial with some reflection coefficients: minus its partial autocorrelations. Any that
   * lie between -1 and 1 give a stable one, so a search needs only a box.
   */
  public static double[] stable(double[] reflections, int from, int order) {
    double[] polynomial = new double[order + 1];
    polynomial[0] = 1;
    for (int degree = 1; degree <= order; degree++) {
      reflect(polynomial, degree, reflections[from + degree - 1], 1);
    }
    return polynomial;
  }

  /** How far a {@link #stable} polynomial is from unit roots: one over its process's variance. */
  public static double margin(double[] reflections, int from, int order) {
    double margin = 1;
    for (int i = from; i < from + order; i++) {
      margin *= 1 - reflections[i] * reflections[i];
    }
    return margin;
  }

  /** The product of one polynomial and another whose lags are multiples of a period. */
  public static double[] times(double[] first, double[] second, int period) {
    double[] product = new double[first.length + (second.length - 1) * period];
    for (int j = 0; j < second.length; j++) {
      for (int i = 0; i < first.length; i++) {
        product[i + j * period] += first[i] * second[j];
      }
    }
    return product;
  }

  /** The autocovariances, up to a lag, of a stable autoregression with shocks of variance 1. */
  public static double[] autocovariances(double[] polynomial, int lags) {
    int order = polynomial.length - 1;
    double[] work = polynomial.clone();
    double[] reflections = new double[order + 1];
    double[] covariances = new double[lags + 1];
    covariances[0] = 1;
    for (int degree = order; degree > 0; degree--) {
      double reflection = work[degree];
      double growth = 1 / (1 - reflection * reflection);
      reflections[degree] = reflection;
      covariances[0] *= growth;
      reflect(work, degree, -reflection, growth);
    }
    for (int lag = 1; lag <= lags; lag++) {
      if (lag <= order) {
        reflect(work, lag, reflections[lag], 1);
      }
      double sum = 0;
      for (int i = Math.min(lag, order); i > 0; i--) {
        sum -= work[i] * covariances[lag - i];
      }
      covariances[lag] = sum;
    }
    return covariances;
  }

  /** One step of Levinson's recursion. */
  private static void reflect(double[] polynomial, int degree, double reflection, double factor) {
    for (int low = 1, high = degree - 1; low <= high; low++, high--) {
      double first = polynomial[low];
      double second = polynomial[high];
      polynomial[low] = (first + reflection * second) * factor;
      polynomial[high] = (second + reflection * first) * factor;
    }
    polynomial[degree] = reflection;
  }
}
