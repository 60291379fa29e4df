package dev.fleetcast.models.ces;

import static dev.fleetcast.models.numeric.Lanes.COUNT;
import static dev.fleetcast.models.numeric.Lanes.SPECIES;

import dev.fleetcast.models.numeric.Lanes;
import dev.fleetcast.models.numeric.Ring;
import dev.fleetcast.models.numeric.Sums;
import java.util.Arrays;
import jdk.incubator.vector.FloatVector;

/** Scores candidates side by side in float lanes, by the recursion of {@link State}. */
final class Kernel {
  /** With no season a ring of zeros stands in, long enough that no step waits on a store. */
  private static final int IDLE_PERIOD = 8;

  private static final double FLOAT_NOISE = 1e-6;

  /** Noise of this size keeps a run of zeros from decaying into slow subnormals. */
  private static final float DITHER = 1e-12f;

  private static final int DITHER_PERIOD = 1009;

  // The candidates, which a search fills in.
  final float[] levelGains = new float[COUNT];
  final float[] levelTilts = new float[COUNT];
  final float[] seasonGains = new float[COUNT];
  final float[] seasonTilts = new float[COUNT];

  private final Sample sample;
  private final double unit;
  private final float[] values;
  private final float[] levels = new float[COUNT];
  private final float[] levelPotentials = new float[COUNT];
  private final float[] seasons;
  private final float[] seasonPotentials;
  private final float[] blockErrors = new float[COUNT];
  private final double[] squaredErrors = new double[COUNT];
  private int period;

  Kernel(Sample sample) {
    this.sample = sample;
    double largest = Sums.largest(sample.values);
    unit = largest > 0 ? largest : 1;
    values = Lanes.toFloats(sample.values, 0, unit);
    for (int t = 0, ramp = 0; t < values.length; t++, ramp = Ring.next(ramp, 1, DITHER_PERIOD)) {
      values[t] += DITHER * ramp;
    }
    int longest = Math.min(sample.history.seasonLength(), values.length);
    seasons = new float[Math.max(IDLE_PERIOD, longest) * COUNT];
    seasonPotentials = new float[seasons.length];
  }

  /** Each candidate's squared errors, in scaled units and in an array that the next call reuses. */
  double[] score(Form form) {
    double[] start = form.hasSeason() ? sample.startSeasons(form) : new double[IDLE_PERIOD];
    period = start.length;
    Arrays.fill(levels, (float) (sample.startLevel(form) / unit));
    for (int phase = 0; phase < period; phase++) {
      Arrays.fill(seasons, phase * COUNT, (phase + 1) * COUNT, (float) (start[phase] / unit));
    }
    Arrays.fill(levelPotentials, 0);
    Arrays.fill(seasonPotentials, 0);
    turnAround();
    run(sample.opening, -1);
    turnAround();
    run(values.length, 1);
    return squaredErrors;
  }

  /** Reverses the tilts, moves every level on a step, and settles the potentials. */
  private void turnAround() {
    for (int lane = 0; lane < COUNT; lane += SPECIES.length()) {
      turn(levelGains, levelTilts, levels, levelPotentials, 1, lane);
      turn(seasonGains, seasonTilts, seasons, seasonPotentials, period, lane);
    }
  }

  private static void turn(
      float[] gains, float[] tilts, float[] levels, float[] potentials, int phases, int lane) {
    FloatVector one = FloatVector.broadcast(SPECIES, 1f);
    FloatVector tilt = one.sub(one).sub(FloatVector.fromArray(SPECIES, tilts, lane));
    tilt.intoArray(tilts, lane);
    FloatVector settled = one.div(one.add(tilt).add(FloatVector.fromArray(SPECIES, gains, lane)));
    for (int slot = lane; slot < phases * COUNT; slot += COUNT) {
      FloatVector level =
          FloatVector.fromArray(SPECIES, levels, slot)
              .add(tilt.mul(FloatVector.fromArray(SPECIES, potentials, slot)));
      level.intoArray(levels, slot);
      level.mul(settled).intoArray(potentials, slot);
    }
  }

  /** Runs over the first {@code length} periods in a direction, 1 or -1. */
  private void run(int length, int direction) {
    // Squared errors below this are rounding, and say nothing for a form.
    Arrays.fill(squaredErrors, length * (FLOAT_NOISE * unit) * (FLOAT_NOISE * unit));
    for (int done = 0; done < length; done += Lanes.BLOCK) {
      int first = direction > 0 ? done : length - 1 - done;
      for (int lane = 0; lane < COUNT; lane += SPECIES.length()) {
        runBlock(lane, first, Math.min(Lanes.BLOCK, length - done), direction);
      }
      for (int lane = 0; lane < COUNT; lane++) {
        squaredErrors[lane] += blockErrors[lane] * (unit * unit);
      }
    }
  }

  private void runBlock(int lane, int first, int steps, int direction) {
    FloatVector two = FloatVector.broadcast(SPECIES, 2f);
    FloatVector gain = FloatVector.fromArray(SPECIES, levelGains, lane);
    FloatVector tilt = FloatVector.fromArray(SPECIES, levelTilts, lane);
    FloatVector leak = gain.add(tilt);
    FloatVector kick = leak.add(tilt).add(two);
    FloatVector seasonGain = FloatVector.fromArray(SPECIES, seasonGains, lane);
    FloatVector seasonTilt = FloatVector.fromArray(SPECIES, seasonTilts, lane);
    FloatVector seasonLeak = seasonGain.add(seasonTilt);
    FloatVector seasonKick = seasonLeak.add(seasonTilt).add(two);
    FloatVector level = FloatVector.fromArray(SPECIES, levels, lane);
    FloatVector potential = FloatVector.fromArray(SPECIES, levelPotentials, lane);
    FloatVector sum = two.sub(two);
    int phase = first % period;
    for (int step = 0, t = first; step < steps; step++, t += direction) {
      int slot = phase * COUNT + lane;
      FloatVector season = FloatVector.fromArray(SPECIES, seasons, slot);
      FloatVector stored = FloatVector.fromArray(SPECIES, seasonPotentials, slot);
      FloatVector error = FloatVector.broadcast(SPECIES, values[t]).sub(season).sub(level);
      season.add(seasonTilt.mul(stored)).add(seasonGain.mul(error)).intoArray(seasons, slot);
      season
          .sub(seasonLeak.mul(stored))
          .add(seasonKick.mul(error))
          .intoArray(seasonPotentials, slot);
      FloatVector carried = level.add(tilt.mul(potential));
      potential = level.sub(leak.mul(potential)).add(kick.mul(error));
      level = carried.add(gain.mul(error));
      sum = sum.add(error.mul(error));
      phase = Ring.next(phase, direction, period);
    }
    level.intoArray(levels, lane);
    potential.intoArray(levelPotentials, lane);
    sum.intoArray(blockErrors, lane);
  }
}
