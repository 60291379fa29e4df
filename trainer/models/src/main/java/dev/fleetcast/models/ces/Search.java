package dev.fleetcast.models.ces;

import dev.fleetcast.models.Race;
import dev.fleetcast.models.ets.Criterion;
import dev.fleetcast.models.numeric.BoxSearch;
import dev.fleetcast.models.numeric.Lanes;
import java.util.Arrays;

/** The search for one form's smoothing parameters. */
final class Search implements Race.Entrant {
  private static final float SMALLEST_GAIN = 1e-3f;
  private static final float LARGEST_GAIN = 0.99f;

  /**
   * About what growing e-fold over the history costs in deviance. Growth compounds, and seldom
   * lasts as it was.
   */
  private static final double GROWTH_COST = 4;

  private final Form form;
  private final Sample sample;
  private final Kernel kernel;
  private final BoxSearch box;
  private final int parameterCount;
  private final float largestLevelTilt;
  private final float largestSeasonTilt;
  private Smoothing level = new Smoothing(0, 0);
  private Smoothing season = level;
  private double score = Double.POSITIVE_INFINITY;

  Search(Form form, Sample sample, Kernel kernel) {
    this.form = form;
    this.sample = sample;
    this.kernel = kernel;
    box = new BoxSearch(form.smoothingCount() > 2 ? 0.65f : 0.5f, 0.5f, 0.5f, 0.4f, 0.5f);
    int period = sample.history.seasonLength();
    parameterCount = form.parameterCount(period);
    largestLevelTilt = (float) sample.largestTilt(1);
    largestSeasonTilt = form.tiltsSeason() ? (float) sample.largestTilt(period) : 0;
  }

  @Override
  public boolean isFinished() {
    return box.rounds() >= (form.smoothingCount() > 2 ? 8 : 5);
  }

  @Override
  public void refine() {
    propose(form.hasLevel(), 0, kernel.levelGains, kernel.levelTilts, largestLevelTilt);
    propose(form.hasSeason(), 2, kernel.seasonGains, kernel.seasonTilts, largestSeasonTilt);
    double[] losses = kernel.score(form);
    for (int lane = 0; lane < Lanes.COUNT; lane++) {
      // A potential settles at the level over about 1 + gain, and the tilt acts on that.
      double growth = kernel.levelTilts[lane] / (1 + kernel.levelGains[lane]);
      losses[lane] *= 1 + GROWTH_COST * sample.values.length * growth * growth;
    }
    int winner = box.accept(losses);
    if (winner >= 0) {
      level = new Smoothing(kernel.levelGains[winner], kernel.levelTilts[winner]);
      season = new Smoothing(kernel.seasonGains[winner], kernel.seasonTilts[winner]);
      int length = sample.values.length;
      // The error variance counts too.
      double penalty = Criterion.AICC.penalty(parameterCount + 1, length);
      score = (length * StrictMath.log(box.loss()) + penalty) / Race.TEMPERATURE;
    }
  }

  @Override
  public double score() {
    return score;
  }

  /** The best candidate, run again in doubles. */
  FittedForm fitted() {
    int length = sample.values.length;
    State state = sample.start(form, level, season);
    double squaredErrors = state.observe(sample.values, 0, length, 1);
    double freedom = sample.history.degreesOfFreedom(length, parameterCount);
    double variance = squaredErrors / freedom * sample.noiseGrowth();
    return new FittedForm(form, state, sample.shift, variance, freedom, length, score);
  }

  /** Fills in one component's candidates from two axes of the box. */
  private void propose(boolean present, int axis, float[] gains, float[] tilts, float largestTilt) {
    if (!present) {
      Arrays.fill(gains, 0);
      Arrays.fill(tilts, 0);
      return;
    }
    box.positions(axis, gains);
    box.positions(axis + 1, tilts);
    for (int lane = 0; lane < Lanes.COUNT; lane++) {
      // Squares, because small gains and tilts are common and need the finer steps.
      float side = 2 * tilts[lane] - 1;
      float tilt = largestTilt * side * Math.abs(side);
      // Between these, errors fade and the potential does not swing ever wider.
      float least = SMALLEST_GAIN + (Math.abs(tilt) - tilt) / 2;
      float most = LARGEST_GAIN - 0.75f * (Math.abs(tilt) + tilt);
      gains[lane] = least + (most - least) * gains[lane] * gains[lane];
      tilts[lane] = tilt;
    }
  }
}
