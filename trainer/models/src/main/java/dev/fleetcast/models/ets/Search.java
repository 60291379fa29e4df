package dev.fleetcast.models.ets;

import dev.fleetcast.models.Series;
import dev.fleetcast.models.numeric.BoxSearch;
import dev.fleetcast.models.numeric.Lanes;

/** The search for one form's smoothing parameters. */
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

  /** By the number of parameters: how much the box shrinks a round, and how many rounds run. */
  private static final float[] SHRINK = {0, 0.15f, 0.4f, 0.5f, 0.5f};

  private static final int[] ROUNDS = {0, 2, 3, 4, 4};

  private final Form form;
  private final double trendCost;
  private final float largestBetaShare;
  private final BoxSearch box;
  private Smoothing best = new Smoothing(0, 0, 0, 1);

  Search(Form form, Series history) {
    this.form = form;
    box = new BoxSearch(SHRINK[form.smoothingCount()], 0.5f, 0.35f, 0.35f, 0.5f);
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
    return box.loss();
  }

  boolean isFinished() {
    return box.rounds() >= ROUNDS[form.smoothingCount()];
  }

  /** Runs one round, with {@code candidates} as scratch space. */
  void refine(Kernel kernel, Candidates candidates) {
    propose(candidates);
    kernel.score(form, candidates);
    double resolution = kernel.resolution(form);
    double[] losses = candidates.squaredErrors;
    for (int lane = 0; lane < Lanes.COUNT; lane++) {
      double surcharge = 1 + trendCost * (candidates.beta[lane] / candidates.alpha[lane]);
      losses[lane] = (losses[lane] + resolution) * surcharge;
    }
    int winner = box.accept(losses);
    if (winner >= 0) {
      best = candidates.smoothing(winner);
    }
  }

  private void propose(Candidates candidates) {
    box.positions(ALPHA, candidates.alpha);
    box.positions(BETA, candidates.beta);
    box.positions(GAMMA, candidates.gamma);
    box.positions(PHI, candidates.phi);
    float largestGammaShare = form.hasSeason() ? 1 : 0;
    float phiRange = LARGEST_PHI - SMALLEST_PHI;
    for (int lane = 0; lane < Lanes.COUNT; lane++) {
      float alpha =
          SMALLEST_ALPHA + (LARGEST_ALPHA - SMALLEST_ALPHA) * share(candidates.alpha[lane]);
      candidates.alpha[lane] = alpha;
      candidates.beta[lane] = alpha * largestBetaShare * share(candidates.beta[lane]);
      candidates.gamma[lane] = (1 - alpha) * largestGammaShare * share(candidates.gamma[lane]);
      candidates.phi[lane] =
          form.damped() ? LARGEST_PHI - phiRange * share(candidates.phi[lane]) : 1;
    }
  }

  /** The square of a position, because small gains are common and need the finer steps. */
  private static float share(float position) {
    return position * position;
  }
}
