package dev.fleetcast.models.intermittent;

import static dev.fleetcast.models.numeric.Lanes.SPECIES;

import dev.fleetcast.models.Series;
import dev.fleetcast.models.numeric.Lanes;
import jdk.incubator.vector.FloatVector;

/** Smooths a history in buckets of several periods, with a grid of alphas in float lanes. */
final class Buckets {
  /** Even the smallest alpha has long forgotten what came before this many buckets. */
  private static final int MOST_BUCKETS = 512;

  private static final float SMALLEST_ALPHA = 0.1f;
  private static final float LARGEST_ALPHA = 0.32f;
  private static final float[] ALPHAS = alphas();

  private final double lowest;
  private final double range;

  /** Running totals of the periods, each less the lowest. */
  private final double[] totals;

  private final float[] means;
  private final float[] levels = new float[Lanes.COUNT];
  private final float[] squaredErrors = new float[Lanes.COUNT];
  private int count;

  /** Prepares for buckets of up to {@code widest} periods. */
  Buckets(Series history, int widest) {
    double inverse = 1 / history.scale();
    lowest = history.minimum() * inverse;
    range = history.maximum() * inverse - lowest;
    int length = (int) Math.min(history.length(), (long) widest * MOST_BUCKETS);
    int skipped = history.length() - length;
    totals = new double[length + 1];
    double total = 0;
    for (int t = 0; t < length; t++) {
      total += history.value(skipped + t) * inverse - lowest;
      totals[t + 1] = total;
    }
    means = new float[Math.min(length, MOST_BUCKETS)];
  }

  /** Smooths buckets of a width, of which the last ends with the history. */
  void smooth(int width) {
    int length = totals.length - 1;
    count = Math.min(MOST_BUCKETS, length / width);
    double inverse = range > 0 ? 1 / (range * width) : 0;
    for (int i = 0, from = length - count * width; i < count; i++, from += width) {
      means[i] = (float) ((totals[from + width] - totals[from]) * inverse);
    }
    for (int lane = 0; lane < Lanes.COUNT; lane += SPECIES.length()) {
      run(lane);
    }
  }

  /** The lane that forecast those buckets best. */
  int bestLane() {
    // Squares order as their bits do. With the lane in the last bits, a minimum needs no branch.
    int best = Integer.MAX_VALUE;
    for (int lane = 0; lane < Lanes.COUNT; lane++) {
      best = Math.min(best, (Float.floatToRawIntBits(squaredErrors[lane]) & -Lanes.COUNT) | lane);
    }
    return best % Lanes.COUNT;
  }

  /** A lane's result, for one period. */
  Rate rate(int lane) {
    return new Rate(
        lowest + range * levels[lane],
        ALPHAS[lane],
        range * range * squaredErrors[lane],
        count - 1);
  }

  private void run(int lane) {
    FloatVector alpha = FloatVector.fromArray(SPECIES, ALPHAS, lane);
    FloatVector kept = FloatVector.broadcast(SPECIES, 1f).sub(alpha);
    FloatVector floor = FloatVector.broadcast(SPECIES, Lanes.FLOOR);
    FloatVector level = FloatVector.broadcast(SPECIES, means[0]);
    FloatVector sum = floor.sub(floor);
    for (int i = 1; i < count; i++) {
      FloatVector value = FloatVector.broadcast(SPECIES, means[i]);
      FloatVector error = value.sub(level);
      sum = sum.add(error.mul(error));
      level = level.mul(kept).add(alpha.mul(value).add(floor));
    }
    level.intoArray(levels, lane);
    sum.intoArray(squaredErrors, lane);
  }

  private static float[] alphas() {
    float[] alphas = new float[Lanes.COUNT];
    for (int lane = 0; lane < alphas.length; lane++) {
      alphas[lane] = SMALLEST_ALPHA + (LARGEST_ALPHA - SMALLEST_ALPHA) * lane / (Lanes.COUNT - 1);
    }
    return alphas;
  }
}
