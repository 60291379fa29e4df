package dev.fleetcast.engine.calibration;

import static java.util.Objects.requireNonNull;

/** A model's forecast of one window, with the errors of a pool laid around it. */
final class Conformal implements Distribution {
  /** The share of actuals that the 80% band should miss. */
  static final double MISS_RATE = 0.2;

  private final Residuals residuals;
  private final int window;
  private final OwnBand own;
  private final ErrorPool pool;
  private final double factor;
  private final int shift;
  private final double missRate;

  /**
   * Calibrates one of a series' windows.
   *
   * @param record see {@link Residuals#recordAt}
   * @param gap the periods between a fold's cutoff and its first step
   * @param missRate what the band aims at; other quantiles' tails follow in proportion
   */
  Conformal(
      Residuals residuals, int window, ErrorPool pool, double record, int gap, double missRate) {
    this.residuals = residuals;
    this.window = window;
    this.pool = pool;
    this.missRate = missRate;
    own = requireNonNull(residuals.band(window));
    factor = pool.factor(record);
    shift = own.window().lead() - gap;
  }

  @Override
  public double[] quantiles(Level level) {
    return around(
        missRate == MISS_RATE ? pool.quantiles(level) : pool.quantilesOnce(adapted(level)));
  }

  @Override
  public double[] means() {
    return around(pool.means());
  }

  @Override
  public double[] medians() {
    return around(pool.medians());
  }

  @Override
  public String method() {
    return pool.method();
  }

  /** Scales the odds of a tail, which leaves the median and the quantiles' order alone. */
  private Level adapted(Level level) {
    double p = level.probability();
    double power = StrictMath.log(odds(missRate / 2)) / StrictMath.log(odds(MISS_RATE / 2));
    double odds = StrictMath.pow(odds(p), power);
    return Level.of(Math.max(1e-9, Math.min(1 - 1e-9, odds / (1 + odds))));
  }

  private static double odds(double probability) {
    return probability / (1 - probability);
  }

  private double[] around(double[] errors) {
    double[] values = own.means();
    for (int step = 0; step < values.length; step++) {
      int seen = Math.max(0, Math.min(errors.length - 1, step + shift));
      // Past the backtest's horizon a band width grows by itself, but a mean change does not.
      double growth =
          residuals.normalised() ? 1 : Math.sqrt(Math.max(1, (step + shift + 1.0) / errors.length));
      values[step] +=
          (pool.shape().scales(errors[seen]) ? factor * growth : 1)
              * errors[seen]
              * residuals.unit(window, step, errors[seen]);
    }
    return values;
  }
}
