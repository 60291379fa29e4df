package dev.fleetcast.models.ets;

import dev.fleetcast.models.numeric.Lanes;

/** One round of a search: a set of smoothing parameters for each lane, and its score. */
final class Candidates {
  final float[] alpha = new float[Lanes.COUNT];
  final float[] beta = new float[Lanes.COUNT];
  final float[] gamma = new float[Lanes.COUNT];
  final float[] phi = new float[Lanes.COUNT];

  /** Weighted one-step errors, in scaled units. Not finite for a candidate that diverged. */
  final double[] squaredErrors = new double[Lanes.COUNT];

  Smoothing smoothing(int lane) {
    return new Smoothing(alpha[lane], beta[lane], gamma[lane], phi[lane]);
  }
}
