package dev.fleetcast.models.ets;

import dev.fleetcast.models.numeric.Ring;

/**
 * The covariances of a forecast's states, as unseen errors pile up. Each phase keeps its own
 * covariance with the base and growth, so a step costs the same whatever the season or horizon.
 */
final class Spread {
  private final double phi;
  private final double baseGain;
  private final double growthGain;
  private final double gamma;

  /**
   * What a unit of growth adds to the base over the rest of a season, and what is then left of it.
   */
  private final double seasonCarry;

  private final double seasonDamping;

  private double base;
  private double baseWithGrowth;
  private double growth;

  // Each holds what will be true when its phase next comes up.
  private final double[] season;
  private final double[] seasonWithBase;
  private final double[] seasonWithGrowth;
  private int phase;

  Spread(Smoothing smoothing, int period) {
    phi = smoothing.phi();
    gamma = smoothing.gamma();
    growthGain = phi * smoothing.beta();
    baseGain = smoothing.alpha() + growthGain;
    double damping = 1;
    double carry = 0;
    for (int step = 1; step < period; step++) {
      damping *= phi;
      carry += damping;
    }
    seasonCarry = carry;
    seasonDamping = damping;
    season = new double[period];
    seasonWithBase = new double[period];
    seasonWithGrowth = new double[period];
  }

  /** Allows for the growth having been estimated, with this variance. */
  void doubtGrowth(double variance) {
    growth += variance;
  }

  /** The variance that the states add to the coming step's seasonally adjusted forecast. */
  double variance(double trendUnit, double seasonUnit) {
    return trendUnit * (trendUnit * base + 2 * seasonUnit * seasonWithBase[phase])
        + seasonUnit * seasonUnit * season[phase];
  }

  /** Moves past a step, given its error's standard deviation in the units of each component. */
  void advance(double trendShock, double seasonShock) {
    double toBase = baseGain * trendShock;
    double toGrowth = growthGain * trendShock;
    double toSeason = gamma * seasonShock;

    double carried = phi * phi * growth;
    base += 2 * phi * baseWithGrowth + carried + toBase * toBase;
    baseWithGrowth = phi * baseWithGrowth + carried + toBase * toGrowth;
    growth = carried + toGrowth * toGrowth;

    double withGrowth = phi * seasonWithGrowth[phase] + toSeason * toGrowth;
    seasonWithBase[phase] +=
        phi * seasonWithGrowth[phase] + toSeason * toBase + seasonCarry * withGrowth;
    seasonWithGrowth[phase] = seasonDamping * withGrowth;
    season[phase] += toSeason * toSeason;
    phase = Ring.next(phase, 1, season.length);
  }
}
