package dev.fleetcast.engine.calibration;

import java.util.Arrays;

/** The pooled errors of some neighbouring steps. */
final class Bucket {
  /** How many independent errors the model's own band is worth. */
  private static final double OWN_BAND_WORTH = 8;

  /** The share of the errors' skew that is kept: some lasts, and some is of their time. */
  private static final double SKEW = 0.5;

  private final double middleStep;
  private final Shape shape;
  private final double[] errors;
  private final double[] sizes;

  /** The errors' share against the model's own band. */
  private final double trust;

  /** Takes back the part of a correction that the folds' luck would explain. */
  private final double caution;

  /**
   * Takes over the errors of the steps {@code [from, to)}.
   *
   * @param doubt the variance of the logarithm of their size
   */
  Bucket(int from, int to, double[] errors, Shape shape, double doubt) {
    this.shape = shape;
    this.errors = errors;
    middleStep = (from + to - 1) / 2.0;
    Arrays.sort(errors);
    sizes = new double[errors.length];
    for (int low = 0, high = errors.length - 1, next = high; next >= 0; next--) {
      sizes[next] = -errors[low] > errors[high] ? -errors[low++] : errors[high--];
    }
    // A forecast's errors at neighbouring steps are much alike.
    double independent = errors.length / Math.sqrt(to - from);
    trust = shape.normalised() ? independent / (independent + OWN_BAND_WORTH) : 1;
    // James and Stein's rule: a correction shrinks by its variance over its square.
    double correction = StrictMath.log(size(1 - Conformal.MISS_RATE));
    caution =
        shape.normalised() && !shape.keepsBias() && Double.isFinite(correction)
            ? StrictMath.exp(correction * correction > doubt ? -doubt / correction : -correction)
            : 1;
  }

  double middleStep() {
    return middleStep;
  }

  double quantile(Level level) {
    double p = level.probability();
    double seen = signed(p);
    if (!shape.keepsBias()) {
      double skew = (seen + signed(1 - p)) / 2 - middle();
      seen = (p == 0.5 ? 0 : Math.copySign(size(Math.abs(2 * p - 1)), p - 0.5)) + SKEW * skew;
    }
    return shape.scales(seen) ? level.normal() + trust * (caution * seen - level.normal()) : seen;
  }

  double median() {
    return trust * middle();
  }

  double mean() {
    double limit = shape.normalised() ? Residuals.LARGEST : Double.MAX_VALUE;
    double sum = 0;
    for (double error : errors) {
      sum += Math.max(-limit, Math.min(limit, error));
    }
    return trust * sum / errors.length;
  }

  private double middle() {
    return errors[(errors.length - 1) / 2] / 2 + errors[errors.length / 2] / 2;
  }

  /** By the conformal rank, which leans outwards so that a small pool does not cover too little. */
  private double signed(double p) {
    int n = errors.length;
    int rank = (int) (p > 0.5 ? Math.ceil((n + 1) * p) : Math.floor((n + 1) * p));
    if (rank > n) {
      return middle() + (errors[n - 1] - middle()) * beyond(p, n / (n + 1.0));
    }
    return rank < 1
        ? middle() + (errors[0] - middle()) * beyond(p, 1 / (n + 1.0))
        : errors[rank - 1];
  }

  /** The size that this share of the errors stays within. */
  private double size(double share) {
    int n = sizes.length;
    int rank = (int) Math.ceil((n + 1) * share);
    return rank > n ? sizes[n - 1] * beyond((1 + share) / 2, 1 - 0.5 / (n + 1)) : sizes[rank - 1];
  }

  /** Past the largest error seen, a tail goes on as a normal one would. */
  private static double beyond(double probability, double edge) {
    return Level.normalAt(probability) / Level.normalAt(edge);
  }
}
