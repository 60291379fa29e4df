package dev.fleetcast.models.tbats;

import dev.fleetcast.models.numeric.Lanes;

/** One round of a search: a {@link Smoothing} for each lane. */
final class Candidates {
  final float[] alpha = new float[Lanes.COUNT];
  final float[] beta = new float[Lanes.COUNT];
  final float[] phi = new float[Lanes.COUNT];
  final float[] ar1 = new float[Lanes.COUNT];
  final float[] ar2 = new float[Lanes.COUNT];
  final float[] ma1 = new float[Lanes.COUNT];

  /** One row a season. */
  final float[][] gammas;

  Candidates(int seasons) {
    gammas = new float[seasons][Lanes.COUNT];
  }

  Smoothing smoothing(int lane) {
    double[] chosen = new double[gammas.length];
    for (int season = 0; season < chosen.length; season++) {
      chosen[season] = gammas[season][lane];
    }
    return new Smoothing(
        alpha[lane], beta[lane], phi[lane], chosen, ar1[lane], ar2[lane], ma1[lane]);
  }
}
