package dev.fleetcast.models.ets;

import dev.fleetcast.models.Series;
import dev.fleetcast.models.numeric.Lanes;

/**
 * The search for one form's smoothing parameters. Each round spreads the candidates over a box in
 * the unit cube, then centres a smaller box on the best so far.
 */
final class Search {
  private static final float SMALLEST_ALPHA = 1e-4f;
  private static final float LARGEST_ALPHA = 1 - SMALLEST_ALPHA;
  private static final float SMALLEST_PHI = 0.8f;
  private static final float LARGEST_PHI = 0.98f;

  /**
   * About what a trend that moves as fast as the level costs in deviance. One-step likelihood
   * favours nervous trends, whose mistakes grow with the horizon.
   */
  private static final double NERVOUS_TREND_COST = 40;

  private static final int ALPHA = 0;
  private static final int GAMMA = 1;
  private static final int BETA = 2;
  private static final int PHI = 3;

  /** A Latin hypercube: each axis takes sixteen distinct values, and no two axes move together. */
  private static final float[][] DESIGN = {
    offsets(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15),
    offsets(6, 13, 1, 10, 4, 15, 8, 2, 12, 0, 7, 14, 3, 9, 11, 5),
    offsets(9, 3, 5, 14, 0, 8, 11, 13, 1, 4, 6, 12, 10, 2, 15, 7),
    offsets(2, 11, 13, 8, 6, 1, 15, 4, 5, 9, 0, 12, 14, 10, 3, 7)
  };

  /** By the number of parameters: how much the box shrinks a round, and how many rounds run. */
  private static final float[] SHRINK = {0, 0.15f, 0.4f, 0.5f, 0.5f};

  private static final int[] ROUNDS = {0, 2, 3, 4, 4};

  private final Form form;
  private final double trendCost;
  private final float largestBetaShare;
  private final float[] centre = {0.5f, 0.35f, 0.35f, 0.5f};
  private float width = 1;
  private int rounds;
  private Smoothing best = new Smoothing(0, 0, 0, 1);
  private double loss = Double.POSITIVE_INFINITY;

  Search(Form form, Series history) {
    this.form = form;
    trendCost = NERVOUS_TREND_COST / history.length();
    // A trend that forgets within a season would chase the season itself.
    largestBetaShare = form.hasTrend() ? 1f / history.seasonLength() : 0;
  }

  Form form() {
    return form;
  }

  Smoothing best() {
    return best;
  }

  /** The best candidate's squared errors, with its trend's cost; infinite if all diverged. */
  double loss() {
    return loss;
  }

  boolean isFinished() {
    return rounds >= ROUNDS[form.smoothingCount()];
  }

  /** Runs one round, with {@code candidates} as scratch space. */
  void refine(Kernel kernel, Candidates candidates) {
    propose(candidates);
    kernel.score(form, candidates);
    double resolution = kernel.resolution(form);
    int winner = -1;
    for (int lane = 0; lane < Lanes.COUNT; lane++) {
      double surcharge = 1 + trendCost * (candidates.beta[lane] / candidates.alpha[lane]);
      double candidateLoss = (candidates.squaredErrors[lane] + resolution) * surcharge;
      if (candidateLoss < loss) {
        loss = candidateLoss;
        winner = lane;
      }
    }
    if (winner >= 0) {
      best = candidates.smoothing(winner);
      for (int axis = 0; axis < centre.length; axis++) {
        centre[axis] = position(axis, winner);
      }
    }
    width *= SHRINK[form.smoothingCount()];
    rounds++;
  }

  private void propose(Candidates candidates) {
    float largestGammaShare = form.hasSeason() ? 1 : 0;
    for (int lane = 0; lane < Lanes.COUNT; lane++) {
      float alpha = SMALLEST_ALPHA + (LARGEST_ALPHA - SMALLEST_ALPHA) * share(ALPHA, lane);
      candidates.alpha[lane] = alpha;
      candidates.beta[lane] = alpha * largestBetaShare * share(BETA, lane);
      candidates.gamma[lane] = (1 - alpha) * largestGammaShare * share(GAMMA, lane);
      candidates.phi[lane] =
          form.damped() ? LARGEST_PHI - (LARGEST_PHI - SMALLEST_PHI) * share(PHI, lane) : 1;
    }
  }

  /** The square of a position, because small gains are common and need the finer steps. */
  private float share(int axis, int lane) {
    float position = position(axis, lane);
    return position * position;
  }

  private float position(int axis, int lane) {
    // Each round deals the design's rows to other axes, so as to look in other directions.
    float position = centre[axis] + width * DESIGN[(axis + rounds) % DESIGN.length][lane];
    return 1 - positivePart(1 - positivePart(position));
  }

  /** The larger of the value and 0, with no branch to mispredict. */
  private static float positivePart(float value) {
    return (value + Math.abs(value)) * 0.5f;
  }

  private static float[] offsets(int... ranks) {
    float[] offsets = new float[ranks.length];
    for (int lane = 0; lane < ranks.length; lane++) {
      offsets[lane] = ranks[lane] / (ranks.length - 1f) - 0.5f;
    }
    return offsets;
  }
}
