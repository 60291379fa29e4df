package dev.fleetcast.models.theta;

import static dev.fleetcast.models.numeric.Lanes.SPECIES;

import dev.fleetcast.models.numeric.Lanes;
import dev.fleetcast.models.numeric.Sums;
import java.util.Arrays;
import jdk.incubator.vector.FloatVector;
import org.jspecify.annotations.Nullable;

/** Runs a grid of alphas side by side in float lanes, and finds a variant's best between them. */
final class AlphaSearch {
  /** The floor under alpha is this over the length: a longer history supports a longer memory. */
  private static final double FEWEST_MEMORIES = 10;

  private static final double LOWEST_FLOOR = 0.01;
  private static final double HIGHEST_FLOOR = 0.1;

  private final Adjusted adjusted;
  private final double unit;
  private final double smallestRoot;
  private final float[] values;
  private final float[] alphas = new float[Lanes.COUNT];

  /** Each lane's level, fade and lag, in rows. */
  private final float[] state = new float[3 * Lanes.COUNT];

  /** Each lane's {@link Products} over one block, in rows. */
  private final float[] block = new float[6 * Lanes.COUNT];

  // One run serves both a standard variant and its optimised twin.
  private double @Nullable [] staticSums;
  private double @Nullable [] dynamicSums;

  AlphaSearch(Adjusted adjusted) {
    this.adjusted = adjusted;
    double largest = Sums.largest(adjusted.values);
    unit = largest > 0 ? largest : 1;
    values = Lanes.toFloats(adjusted.values, 0, unit);
    double floor = FEWEST_MEMORIES / values.length;
    smallestRoot = Math.sqrt(Math.max(LOWEST_FLOOR, Math.min(HIGHEST_FLOOR, floor)));
    for (int lane = 0; lane < Lanes.COUNT; lane++) {
      alphas[lane] = (float) alphaAt(lane);
    }
  }

  /** The lowest point of the parabola through the best grid point and its neighbours. */
  double bestAlpha(Variant variant) {
    double[] errors = squaredErrors(variant);
    int best = 0;
    for (int lane = 1; lane < Lanes.COUNT; lane++) {
      if (errors[lane] < errors[best]) {
        best = lane;
      }
    }
    int middle = Math.max(1, Math.min(Lanes.COUNT - 2, best));
    double curvature = errors[middle - 1] - 2 * errors[middle] + errors[middle + 1];
    if (!(curvature > 0)) {
      return alphaAt(best);
    }
    double position = middle + (errors[middle - 1] - errors[middle + 1]) / (2 * curvature);
    return alphaAt(Math.max(0, Math.min(Lanes.COUNT - 1, position)));
  }

  /** The variant's least squared errors at each grid point. */
  double[] squaredErrors(Variant variant) {
    double[] sums = variant.dynamic ? dynamicSums() : staticSums();
    double[] errors = new double[Lanes.COUNT];
    for (int lane = 0; lane < Lanes.COUNT; lane++) {
      Products products =
          new Products(
              sums[lane],
              sums[Lanes.COUNT + lane],
              sums[2 * Lanes.COUNT + lane],
              sums[3 * Lanes.COUNT + lane],
              sums[4 * Lanes.COUNT + lane],
              sums[5 * Lanes.COUNT + lane]);
      errors[lane] = products.squaredErrors(products.share(variant)) * unit * unit;
    }
    return errors;
  }

  /** The alpha at a position on the grid, which ends at 1 and is finer where alpha is small. */
  double alphaAt(double position) {
    double root = 1 - (1 - smallestRoot) * (1 - position / (Lanes.COUNT - 1));
    return root * root;
  }

  private double[] staticSums() {
    if (staticSums == null) {
      float[] slopes = new float[values.length];
      Arrays.fill(slopes, (float) (adjusted.line.slope() / unit));
      staticSums = run(new float[values.length], slopes);
    }
    return staticSums;
  }

  private double[] dynamicSums() {
    if (dynamicSums == null) {
      float[] intercepts = Lanes.toFloats(adjusted.intercepts, 0, unit);
      dynamicSums = run(intercepts, Lanes.toFloats(adjusted.slopes, 0, unit));
    }
    return dynamicSums;
  }

  private double[] run(float[] intercepts, float[] slopes) {
    Arrays.fill(state, 0, Lanes.COUNT, 0);
    Arrays.fill(state, Lanes.COUNT, state.length, 1);
    double[] sums = new double[block.length];
    for (int from = 0; from < values.length; from += Lanes.BLOCK) {
      for (int lane = 0; lane < Lanes.COUNT; lane += SPECIES.length()) {
        runBlock(intercepts, slopes, lane, from, Math.min(values.length, from + Lanes.BLOCK));
      }
      for (int i = 0; i < sums.length; i++) {
        sums[i] += block[i];
      }
    }
    return sums;
  }

  private void runBlock(float[] intercepts, float[] slopes, int lane, int from, int to) {
    FloatVector alpha = FloatVector.fromArray(SPECIES, alphas, lane);
    FloatVector one = FloatVector.broadcast(SPECIES, 1f);
    FloatVector floor = FloatVector.broadcast(SPECIES, Lanes.FLOOR);
    FloatVector kept = one.sub(alpha);
    FloatVector level = FloatVector.fromArray(SPECIES, state, lane);
    FloatVector fade = FloatVector.fromArray(SPECIES, state, Lanes.COUNT + lane);
    FloatVector lag = FloatVector.fromArray(SPECIES, state, 2 * Lanes.COUNT + lane);
    FloatVector missMiss = one.sub(one);
    FloatVector missFade = missMiss;
    FloatVector missDrift = missMiss;
    FloatVector fadeFade = missMiss;
    FloatVector fadeDrift = missMiss;
    FloatVector driftDrift = missMiss;
    for (int t = from; t < to; t++) {
      FloatVector miss = FloatVector.broadcast(SPECIES, values[t]).sub(level);
      FloatVector drift =
          fade.mul(FloatVector.broadcast(SPECIES, intercepts[t]))
              .add(lag.mul(FloatVector.broadcast(SPECIES, slopes[t])));
      missMiss = missMiss.add(miss.mul(miss));
      missFade = missFade.add(miss.mul(fade));
      missDrift = missDrift.add(miss.mul(drift));
      fadeFade = fadeFade.add(fade.mul(fade));
      fadeDrift = fadeDrift.add(fade.mul(drift));
      driftDrift = driftDrift.add(drift.mul(drift));
      level = level.add(floor).add(alpha.mul(miss));
      fade = fade.mul(kept).add(floor);
      lag = lag.mul(kept).add(one);
    }
    level.intoArray(state, lane);
    fade.intoArray(state, Lanes.COUNT + lane);
    lag.intoArray(state, 2 * Lanes.COUNT + lane);
    missMiss.intoArray(block, lane);
    missFade.intoArray(block, Lanes.COUNT + lane);
    missDrift.intoArray(block, 2 * Lanes.COUNT + lane);
    fadeFade.intoArray(block, 3 * Lanes.COUNT + lane);
    fadeDrift.intoArray(block, 4 * Lanes.COUNT + lane);
    driftDrift.intoArray(block, 5 * Lanes.COUNT + lane);
  }
}
