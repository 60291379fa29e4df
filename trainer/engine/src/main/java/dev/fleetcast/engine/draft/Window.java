package dev.fleetcast.engine.draft;

import dev.fleetcast.engine.backtest.Fold;
import dev.fleetcast.engine.grid.Limits;
import dev.fleetcast.engine.metrics.Scales;
import org.jspecify.annotations.Nullable;

/**
 * Some periods of a series to forecast: a fold's, or the future's.
 *
 * @param actuals NaN where unknown; none for the future
 * @param history what was known of the series at the cutoff
 * @param naive the seasonal naive forecast of a fold, which gains are measured from
 * @param limits the series' own floors and caps, if columns hold them
 */
@SuppressWarnings("ArrayRecordComponent")
public record Window(
    Fold fold,
    double[] actuals,
    Traits history,
    @Nullable Trajectory naive,
    @Nullable Limits limits) {

  /**
   * A history in a few numbers.
   *
   * @param zeroShare the share of its recent values that are zero
   */
  public record Traits(Scales scales, boolean neverNegative, double zeroShare) {
    /** Its mean absolute change, or zero if it has none. */
    public double change() {
      return Double.isFinite(scales.meanAbsoluteChange()) ? scales.meanAbsoluteChange() : 0;
    }

    /** Whether it is demand that is often zero. */
    public boolean isSparse() {
      return neverNegative && zeroShare > 0.3;
    }
  }

  public int steps() {
    return fold.scoreTo() - fold.scoreFrom();
  }

  /** The periods between its cutoff and its first step. */
  public int lead() {
    return fold.scoreFrom() - fold.trainTo();
  }

  /** How many of its first steps had happened by a later window's cutoff. */
  public int stepsKnownAt(int cutoff) {
    return Math.max(0, Math.min(actuals.length, cutoff - fold.scoreFrom()));
  }
}
