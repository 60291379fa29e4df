package dev.fleetcast.models.tbats;

import static dev.fleetcast.models.numeric.Lanes.COUNT;
import static dev.fleetcast.models.numeric.Lanes.SPECIES;

import dev.fleetcast.models.numeric.Lanes;
import dev.fleetcast.models.numeric.Sums;
import java.util.Arrays;
import jdk.incubator.vector.FloatVector;

/**
 * Scores candidates side by side in float lanes, by the recursion of {@link State}. The misses do
 * not depend on the ARMA parameters, so each block is smoothed first and whitened afterwards.
 */
final class Kernel {
  private static final double FLOAT_NOISE = 1e-6;
  private static final float[] UNDAMPED = undamped();

  private final Sample sample;
  private final double unit;
  private final float[] values;
  private final float[] opening;
  private final float[] cosines;
  private final float[] sines;

  // One row of lanes a harmonic.
  private final float[] gains;
  private final float[] waves;
  private final float[] quadratures;

  private final float[] base = new float[COUNT];
  private final float[] growth = new float[COUNT];

  /** The sum of the waves in the coming period. */
  private final float[] season = new float[COUNT];

  /** One row a step of the block. */
  private final float[] misses;

  /** The last miss, the one before and the last error, in rows. */
  private final float[] memory = new float[3 * COUNT];

  private final float[] blockErrors = new float[COUNT];

  Kernel(Sample sample) {
    this.sample = sample;
    double largest = Sums.largest(sample.values);
    unit = largest > 0 ? largest : 1;
    values = Lanes.toFloats(sample.values, 0, unit);
    opening = Lanes.toFloats(sample.opening, 0, unit);
    int count = sample.harmonics.length;
    cosines = new float[count];
    sines = new float[count];
    for (int i = 0; i < count; i++) {
      cosines[i] = (float) sample.harmonics[i].cosine();
      sines[i] = (float) sample.harmonics[i].sine();
    }
    gains = new float[count * COUNT];
    waves = new float[count * COUNT];
    quadratures = new float[count * COUNT];
    misses = new float[Math.min(Lanes.BLOCK, values.length) * COUNT];
  }

  /** Each candidate's squared errors, in the sample's units; not finite if it diverged. */
  double[] score(Form form, Candidates candidates) {
    findStart(form, candidates);
    loadWaves(candidates);
    Arrays.fill(memory, 0);
    double[] squaredErrors = new double[COUNT];
    // Squared errors below this are rounding, and say nothing for a form.
    Arrays.fill(squaredErrors, values.length * (FLOAT_NOISE * unit) * (FLOAT_NOISE * unit));
    for (int from = 0; from < values.length; from += Lanes.BLOCK) {
      int steps = Math.min(Lanes.BLOCK, values.length - from);
      for (int lane = 0; lane < COUNT; lane += SPECIES.length()) {
        runSmoother(candidates, candidates.phi, values, cosines.length, lane, from, steps);
        runWhitener(candidates, lane, steps);
      }
      for (int lane = 0; lane < COUNT; lane++) {
        squaredErrors[lane] += blockErrors[lane] * (unit * unit);
      }
    }
    return squaredErrors;
  }

  private void findStart(Form form, Candidates candidates) {
    Arrays.fill(base, (float) (sample.backwardBase(form) / unit));
    Arrays.fill(growth, (float) (sample.backwardGrowth(form) / unit));
    Arrays.fill(season, 0);
    for (int lane = 0; lane < COUNT; lane += SPECIES.length()) {
      runSmoother(candidates, UNDAMPED, opening, 0, lane, 0, opening.length);
    }
    for (int lane = 0; lane < COUNT; lane++) {
      base[lane] -= growth[lane];
      growth[lane] = -growth[lane];
    }
  }

  private void loadWaves(Candidates candidates) {
    float sum = 0;
    for (int i = 0; i < cosines.length; i++) {
      Harmonic harmonic = sample.harmonics[i];
      float start = (float) (harmonic.start() / unit);
      float quadrature = (float) (harmonic.quadrature() / unit);
      float gain = (float) harmonic.unitGain();
      for (int lane = 0; lane < COUNT; lane++) {
        gains[i * COUNT + lane] = gain * candidates.gammas[harmonic.season()][lane];
        waves[i * COUNT + lane] = start;
        quadratures[i * COUNT + lane] = quadrature;
      }
      sum += start;
    }
    Arrays.fill(season, sum);
  }

  private void runSmoother(
      Candidates candidates,
      float[] phis,
      float[] input,
      int count,
      int lane,
      int from,
      int steps) {
    FloatVector alpha = FloatVector.fromArray(SPECIES, candidates.alpha, lane);
    FloatVector beta = FloatVector.fromArray(SPECIES, candidates.beta, lane);
    FloatVector phi = FloatVector.fromArray(SPECIES, phis, lane);
    FloatVector floor = FloatVector.broadcast(SPECIES, Lanes.FLOOR);
    FloatVector level = FloatVector.fromArray(SPECIES, base, lane);
    FloatVector trend = FloatVector.fromArray(SPECIES, growth, lane);
    FloatVector sum = FloatVector.fromArray(SPECIES, season, lane);
    for (int step = 0; step < steps; step++) {
      FloatVector miss = FloatVector.broadcast(SPECIES, input[from + step]).sub(level).sub(sum);
      miss.intoArray(misses, step * COUNT + lane);
      trend = phi.mul(trend.add(floor).add(beta.mul(miss)));
      level = level.add(alpha.mul(miss)).add(trend);
      sum = floor;
      for (int i = 0, slot = lane; i < count; i++, slot += COUNT) {
        FloatVector cosine = FloatVector.broadcast(SPECIES, cosines[i]);
        FloatVector sine = FloatVector.broadcast(SPECIES, sines[i]);
        FloatVector quadrature = FloatVector.fromArray(SPECIES, quadratures, slot);
        FloatVector wave =
            FloatVector.fromArray(SPECIES, waves, slot)
                .add(FloatVector.fromArray(SPECIES, gains, slot).mul(miss));
        FloatVector turned = wave.mul(cosine).add(quadrature.mul(sine));
        turned.intoArray(waves, slot);
        quadrature.mul(cosine).sub(wave.mul(sine)).intoArray(quadratures, slot);
        sum = sum.add(turned);
      }
    }
    level.intoArray(base, lane);
    trend.intoArray(growth, lane);
    sum.intoArray(season, lane);
  }

  private void runWhitener(Candidates candidates, int lane, int steps) {
    FloatVector ar1 = FloatVector.fromArray(SPECIES, candidates.ar1, lane);
    FloatVector ar2 = FloatVector.fromArray(SPECIES, candidates.ar2, lane);
    FloatVector ma1 = FloatVector.fromArray(SPECIES, candidates.ma1, lane);
    FloatVector floor = FloatVector.broadcast(SPECIES, Lanes.FLOOR);
    FloatVector last = FloatVector.fromArray(SPECIES, memory, lane);
    FloatVector before = FloatVector.fromArray(SPECIES, memory, COUNT + lane);
    FloatVector error = FloatVector.fromArray(SPECIES, memory, 2 * COUNT + lane);
    FloatVector sum = floor.sub(floor);
    for (int step = 0; step < steps; step++) {
      FloatVector miss = FloatVector.fromArray(SPECIES, misses, step * COUNT + lane);
      error = miss.add(floor).sub(ar1.mul(last)).sub(ar2.mul(before)).sub(ma1.mul(error));
      sum = sum.add(error.mul(error));
      before = last;
      last = miss;
    }
    last.intoArray(memory, lane);
    before.intoArray(memory, COUNT + lane);
    error.intoArray(memory, 2 * COUNT + lane);
    sum.intoArray(blockErrors, lane);
  }

  private static float[] undamped() {
    float[] ones = new float[COUNT];
    Arrays.fill(ones, 1);
    return ones;
  }
}
