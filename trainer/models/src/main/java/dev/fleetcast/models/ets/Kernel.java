package dev.fleetcast.models.ets;

import static dev.fleetcast.models.numeric.Lanes.SPECIES;

import dev.fleetcast.models.Series;
import dev.fleetcast.models.numeric.Lanes;
import dev.fleetcast.models.numeric.Ring;
import java.util.Arrays;
import jdk.incubator.vector.FloatVector;

/**
 * Scores candidates side by side in float lanes, by the recursion of {@link State}.
 *
 * <p>The gains are folded together so that a step waits on only a subtraction, a product and a sum
 * of the step before. Divisions stay off that chain.
 */
final class Kernel {
  /** With no season a ring of zeros stands in, long enough that no step waits on a store. */
  private static final int IDLE_PERIOD = 8;

  private static final double FLOAT_NOISE = 1e-6;

  private final Sample sample;
  private final double centre;
  private final double unit;
  private final float[] centred;
  private final float[] uncentred;

  private final float[] base = new float[Lanes.COUNT];
  private final float[] growth = new float[Lanes.COUNT];
  private final float[] baseGain = new float[Lanes.COUNT];
  private final float[] growthGain = new float[Lanes.COUNT];
  private final float[] damping = new float[Lanes.COUNT];
  private final float[] blockErrors = new float[Lanes.COUNT];
  private final float[] seasons;
  private int period;

  Kernel(Sample sample) {
    this.sample = sample;
    Series history = sample.history();
    // Additive forms ignore a shift, so floats can spend all their digits on the variation.
    centre = history.minimum() / history.scale();
    double range = history.maximum() / history.scale() - centre;
    unit = range > 0 ? range : 1;
    centred = Lanes.toFloats(sample.values(), centre, unit);
    uncentred = Lanes.toFloats(sample.values(), 0, unit);
    int longest = Math.min(history.seasonLength(), history.length());
    seasons = new float[Math.max(IDLE_PERIOD, longest) * Lanes.COUNT];
  }

  /** Fills in the candidates' squared errors. */
  void score(Form form, Candidates candidates) {
    if (form.multipliesTrend()) {
      // It needs a power at each step, which lanes cannot round exactly.
      for (int lane = 0; lane < Lanes.COUNT; lane++) {
        candidates.squaredErrors[lane] =
            sample.run(form, candidates.smoothing(lane)).squaredErrors();
      }
      return;
    }
    load(form, sample.backwardStart(form));
    setGains(candidates, false);
    run(form, candidates, sample.opening(), -1);
    for (int lane = 0; lane < Lanes.COUNT; lane++) {
      base[lane] -= growth[lane];
      growth[lane] = -growth[lane];
    }
    setGains(candidates, true);
    run(form, candidates, centred.length, 1);
  }

  /** Squared errors below this are rounding, and say nothing for a form. */
  double resolution(Form form) {
    double size = form.multipliesSeason() ? centre + unit : unit;
    return sample.weights(form).squaredErrorsOf(FLOAT_NOISE * size);
  }

  private void load(Form form, State start) {
    boolean factors = form.multipliesSeason();
    Arrays.fill(base, (float) ((start.base() - (factors ? 0 : centre)) / unit));
    Arrays.fill(growth, (float) (start.growth() / unit));
    period = form.hasSeason() ? start.seasons().length : IDLE_PERIOD;
    for (int phase = 0; phase < period; phase++) {
      float index = form.hasSeason() ? (float) (start.seasons()[phase] / (factors ? 1 : unit)) : 0;
      Arrays.fill(seasons, phase * Lanes.COUNT, (phase + 1) * Lanes.COUNT, index);
    }
  }

  private void setGains(Candidates candidates, boolean damped) {
    for (int lane = 0; lane < Lanes.COUNT; lane++) {
      damping[lane] = damped ? candidates.phi[lane] : 1;
      growthGain[lane] = damping[lane] * candidates.beta[lane];
      baseGain[lane] = candidates.alpha[lane] + growthGain[lane];
    }
  }

  /** Runs over the first {@code length} periods in a direction, 1 or -1. */
  private void run(Form form, Candidates candidates, int length, int direction) {
    float[] weights = sample.weights(form).values();
    Arrays.fill(candidates.squaredErrors, 0);
    for (int done = 0; done < length; done += Lanes.BLOCK) {
      int first = direction > 0 ? done : length - 1 - done;
      int steps = Math.min(Lanes.BLOCK, length - done);
      for (int lane = 0; lane < Lanes.COUNT; lane += SPECIES.length()) {
        if (form.multipliesSeason()) {
          runWithFactors(candidates.gamma, weights, lane, first, steps, direction);
        } else {
          runWithOffsets(candidates.gamma, weights, lane, first, steps, direction);
        }
      }
      for (int lane = 0; lane < Lanes.COUNT; lane++) {
        candidates.squaredErrors[lane] += blockErrors[lane] * (unit * unit);
      }
    }
  }

  // The two loops stay whole and apart: C2 boxes a vector that crosses a call or a branch.

  private void runWithOffsets(
      float[] gammas, float[] weights, int lane, int first, int steps, int direction) {
    FloatVector level = FloatVector.fromArray(SPECIES, base, lane);
    FloatVector trend = FloatVector.fromArray(SPECIES, growth, lane);
    FloatVector levelGain = FloatVector.fromArray(SPECIES, baseGain, lane);
    FloatVector trendGain = FloatVector.fromArray(SPECIES, growthGain, lane);
    FloatVector phi = FloatVector.fromArray(SPECIES, damping, lane);
    FloatVector gamma = FloatVector.fromArray(SPECIES, gammas, lane);
    FloatVector floor = FloatVector.broadcast(SPECIES, Lanes.FLOOR);
    FloatVector sum = floor.sub(floor);
    int phase = first % period;
    for (int step = 0, t = first; step < steps; step++, t += direction) {
      int slot = phase * Lanes.COUNT + lane;
      FloatVector season = FloatVector.fromArray(SPECIES, seasons, slot);
      FloatVector surprise = FloatVector.broadcast(SPECIES, centred[t]).sub(season).sub(level);
      season.add(gamma.mul(surprise)).intoArray(seasons, slot);
      FloatVector carried = phi.mul(trend);
      level = level.add(carried).add(levelGain.mul(surprise));
      trend = carried.add(floor).add(trendGain.mul(surprise));
      FloatVector error = surprise.mul(FloatVector.broadcast(SPECIES, weights[t]));
      sum = sum.add(error.mul(error));
      phase = Ring.next(phase, direction, period);
    }
    level.intoArray(base, lane);
    trend.intoArray(growth, lane);
    sum.intoArray(blockErrors, lane);
  }

  private void runWithFactors(
      float[] gammas, float[] weights, int lane, int first, int steps, int direction) {
    FloatVector level = FloatVector.fromArray(SPECIES, base, lane);
    FloatVector trend = FloatVector.fromArray(SPECIES, growth, lane);
    FloatVector levelGain = FloatVector.fromArray(SPECIES, baseGain, lane);
    FloatVector trendGain = FloatVector.fromArray(SPECIES, growthGain, lane);
    FloatVector phi = FloatVector.fromArray(SPECIES, damping, lane);
    FloatVector gamma = FloatVector.fromArray(SPECIES, gammas, lane);
    FloatVector floor = FloatVector.broadcast(SPECIES, Lanes.FLOOR);
    FloatVector sum = floor.sub(floor);
    int phase = first % period;
    for (int step = 0, t = first; step < steps; step++, t += direction) {
      int slot = phase * Lanes.COUNT + lane;
      FloatVector season = FloatVector.fromArray(SPECIES, seasons, slot);
      FloatVector surprise = FloatVector.broadcast(SPECIES, uncentred[t]).div(season).sub(level);
      FloatVector miss = surprise.mul(season);
      season.add(gamma.mul(miss).div(level)).intoArray(seasons, slot);
      FloatVector carried = phi.mul(trend);
      level = level.add(carried).add(levelGain.mul(surprise));
      trend = carried.add(floor).add(trendGain.mul(surprise));
      FloatVector error = miss.mul(FloatVector.broadcast(SPECIES, weights[t]));
      sum = sum.add(error.mul(error));
      phase = Ring.next(phase, direction, period);
    }
    level.intoArray(base, lane);
    trend.intoArray(growth, lane);
    sum.intoArray(blockErrors, lane);
  }
}
