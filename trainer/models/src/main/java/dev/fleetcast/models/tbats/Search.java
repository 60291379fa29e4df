package dev.fleetcast.models.tbats;

import dev.fleetcast.models.Race;
import dev.fleetcast.models.ets.Criterion;
import dev.fleetcast.models.numeric.BoxSearch;
import dev.fleetcast.models.numeric.Lanes;
import java.util.Arrays;

/** The search for one form's parameters. */
final class Search implements Race.Entrant {
  private static final float SMALLEST_ALPHA = 1e-4f;
  private static final float SMALLEST_PHI = 0.8f;
  private static final float LARGEST_PHI = 0.98f;

  /** The bound on a partial autocorrelation, which keeps the errors stationary and invertible. */
  private static final float LARGEST_CORRELATION = 0.95f;

  /** About what a trend that moves as fast as the level costs in deviance, as in ETS. */
  private static final double NERVOUS_TREND_COST = 40;

  /** Added for each ARMA term: it mends the next step or two, and misleads the level after. */
  private static final double ARMA_COST = 2;

  /** The last box's width. More axes take more rounds to get there. */
  private static final double LAST_WIDTH = 0.04;

  private static final int ROUNDS_AN_AXIS = 2;

  private final Form form;
  private final Sample sample;
  private final Kernel kernel;
  private final Candidates candidates;
  private final BoxSearch box;
  private final int rounds;
  private final int parameterCount;
  private Smoothing best;
  private double score = Double.POSITIVE_INFINITY;

  Search(Form form, Sample sample, Kernel kernel) {
    this.form = form;
    this.sample = sample;
    this.kernel = kernel;
    candidates = new Candidates(sample.periods.size());
    best = candidates.smoothing(0);
    float[] centre = new float[form.searchedCount() + sample.periods.size()];
    Arrays.fill(centre, 0.5f);
    rounds = ROUNDS_AN_AXIS * centre.length + 1;
    box = new BoxSearch((float) StrictMath.pow(LAST_WIDTH, 1.0 / (rounds - 1)), centre);
    parameterCount = form.parameterCount() + sample.seasonalCount();
  }

  @Override
  public boolean isFinished() {
    return box.rounds() >= rounds;
  }

  @Override
  public void refine() {
    propose();
    int length = sample.values.length;
    double[] losses = kernel.score(form, candidates);
    for (int lane = 0; lane < Lanes.COUNT; lane++) {
      losses[lane] *=
          1 + NERVOUS_TREND_COST / length * candidates.beta[lane] / candidates.alpha[lane];
    }
    int winner = box.accept(losses);
    if (winner >= 0) {
      best = candidates.smoothing(winner);
      // The error variance counts too.
      double penalty = Criterion.AICC.penalty(parameterCount + 1, length) + sample.surcharge;
      penalty += ARMA_COST * (form.ar() + form.ma());
      score = (length * StrictMath.log(box.loss()) + penalty) / Race.TEMPERATURE;
    }
  }

  @Override
  public double score() {
    return score;
  }

  /** The best candidate, run again in doubles. */
  FittedForm fitted() {
    State state = sample.start(form, best);
    double squaredErrors = 0;
    for (double value : sample.values) {
      double error = state.observe(value);
      squaredErrors += error * error;
    }
    int length = sample.values.length;
    double freedom = sample.history.degreesOfFreedom(length, parameterCount);
    return new FittedForm(
        form,
        sample.periods,
        state,
        sample.centre,
        squaredErrors / freedom,
        freedom,
        length,
        score);
  }

  /** Deals the box's axes to the parameters that the form has. The others stay at rest. */
  private void propose() {
    int axis = 0;
    float[] alpha = candidates.alpha;
    squares(axis++, alpha, SMALLEST_ALPHA, 1);
    for (float[] gamma : candidates.gammas) {
      squares(axis++, gamma, 0, 1);
      for (int lane = 0; lane < Lanes.COUNT; lane++) {
        gamma[lane] *= 1 - alpha[lane] / 2;
      }
    }
    if (form.hasTrend()) {
      // A trend that forgets within a season would chase the season itself.
      squares(axis++, candidates.beta, 0, 1f / sample.history.seasonLength());
      for (int lane = 0; lane < Lanes.COUNT; lane++) {
        candidates.beta[lane] *= alpha[lane];
      }
    }
    if (form.damped()) {
      squares(axis++, candidates.phi, LARGEST_PHI, SMALLEST_PHI);
    } else {
      Arrays.fill(candidates.phi, 1);
    }
    if (form.ma() > 0) {
      correlations(axis++, candidates.ma1);
    }
    if (form.ar() > 0) {
      correlations(axis++, candidates.ar1);
    }
    if (form.ar() > 1) {
      correlations(axis, candidates.ar2);
      for (int lane = 0; lane < Lanes.COUNT; lane++) {
        candidates.ar1[lane] *= 1 - candidates.ar2[lane];
      }
    }
  }

  /** Values between two ends, in finer steps near the first. */
  private void squares(int axis, float[] values, float from, float to) {
    box.positions(axis, values);
    for (int lane = 0; lane < Lanes.COUNT; lane++) {
      values[lane] = from + (to - from) * values[lane] * values[lane];
    }
  }

  private void correlations(int axis, float[] values) {
    box.positions(axis, values);
    for (int lane = 0; lane < Lanes.COUNT; lane++) {
      values[lane] = LARGEST_CORRELATION * (2 * values[lane] - 1);
    }
  }
}
