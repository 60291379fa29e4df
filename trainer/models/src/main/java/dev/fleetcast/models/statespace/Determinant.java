package dev.fleetcast.models.statespace;

/** The product of a filter's one-step variances, with few calls of the logarithm. */
public final class Determinant {
  private static final double LARGE = 1e100;

  private double product = 1;
  private double logarithm;

  /** Takes in a variance. The product must not fall far below 1. */
  public void multiply(double variance) {
    product *= variance;
    if (product > LARGE) {
      logarithm += StrictMath.log(product);
      product = 1;
    }
  }

  double logarithm() {
    return logarithm + StrictMath.log(product);
  }

  /**
   * Scales standardised errors so that their least sum of squares is the greatest likelihood.
   *
   * @param count how many of them are independent
   */
  public void scale(double[] errors, int count) {
    double factor = StrictMath.exp(logarithm() / (2 * count));
    for (int t = 0; t < errors.length; t++) {
      errors[t] *= factor;
    }
  }
}
