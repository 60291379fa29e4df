package dev.fleetcast.models.theta;

/**
 * At a fixed alpha, a Theta error is {@code miss - start * fade - share * drift}: the error of
 * plain smoothing from zero, less what remains of the initial level, less a share {@code 1 -
 * 1/theta} of the trend term. These sums of products give the best start and share in closed form.
 */
record Products(
    double missMiss,
    double missFade,
    double missDrift,
    double fadeFade,
    double fadeDrift,
    double driftDrift) {
  private static final double STANDARD_SHARE = 0.5;

  /** The share of the trend with the least squared error, for theta from 1 up. */
  double share(Variant variant) {
    double information = driftDrift - fadeDrift * fadeDrift / fadeFade;
    if (!variant.optimised || !(information > 0)) {
      return STANDARD_SHARE;
    }
    double free = (missDrift - missFade * fadeDrift / fadeFade) / information;
    return Math.max(0, Math.min(1, free));
  }

  /** The best initial level at a share. */
  double start(double share) {
    return (missFade - share * fadeDrift) / fadeFade;
  }

  /** The sum of squared errors at a share and its best initial level. */
  double squaredErrors(double share) {
    double start = start(share);
    double sum = missMiss - share * (2 * missDrift - share * driftDrift) - start * start * fadeFade;
    return Math.max(0, sum);
  }
}
