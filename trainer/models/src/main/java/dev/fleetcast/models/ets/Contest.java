package dev.fleetcast.models.ets;

import dev.fleetcast.models.CannotFitException;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Mixture;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.season.Decomposition;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Searches forms round by round, drops those that fall far behind, and mixes the rest. */
final class Contest {
  /** No form is true, so the likelihood overstates its case: scores are divided by this. */
  private static final double TEMPERATURE = 2;

  /** The most that later rounds are expected to gain on the first, in score for each period. */
  private static final double FIRST_SLACK = 0.1;

  private static final double SLACK_DECAY = 0.3;

  private final Sample sample;
  private final Criterion criterion;
  private final Kernel kernel;
  private final Candidates candidates = new Candidates();

  private final class Entrant implements Comparable<Entrant> {
    final Search search;
    final int parameterCount;
    final double penalty;
    double score;

    Entrant(Form form) {
      Series history = sample.history();
      search = new Search(form, history);
      parameterCount = form.parameterCount(history.seasonLength());
      // The error variance counts too.
      penalty = criterion.penalty(parameterCount + 1, history.length());
    }

    void refine() {
      search.refine(kernel, candidates);
      score = (sample.weights(search.form()).deviance(search.loss()) + penalty) / TEMPERATURE;
    }

    FittedForm fitted(Sample.Run run) {
      int length = sample.history().length();
      double freedom = sample.history().degreesOfFreedom(length, parameterCount);
      double variance = run.squaredErrors() / freedom;
      return new FittedForm(
          search.form(), search.best(), run.end(), variance, freedom, length, score);
    }

    @Override
    public int compareTo(Entrant other) {
      return Double.compare(score, other.score);
    }
  }

  Contest(Decomposition decomposition, Criterion criterion) {
    this.sample = new Sample(decomposition);
    this.criterion = criterion;
    this.kernel = new Kernel(sample);
  }

  FittedModel fit(List<Form> forms) {
    List<Form> untried = new ArrayList<>(forms);
    List<FittedForm> fits = new ArrayList<>();
    // If every finalist is unsound, the forms that they knocked out get another turn.
    while (fits.isEmpty() && !untried.isEmpty()) {
      for (Entrant finalist : finalists(untried)) {
        Form form = finalist.search.form();
        Sample.Run run = sample.run(form, finalist.search.best());
        if (Double.isFinite(finalist.score) && sample.isSound(form, run)) {
          fits.add(finalist.fitted(run));
        } else {
          untried.remove(form);
        }
      }
    }
    if (fits.isEmpty()) {
      throw new CannotFitException(
          "finds no stable "
              + forms.get(0).label()
              + " for these "
              + sample.values().length
              + " points");
    }
    return new Mixture(fits, sample.history().scale());
  }

  private List<Entrant> finalists(List<Form> forms) {
    List<Entrant> entrants = new ArrayList<>(forms.size());
    for (Form form : forms) {
      entrants.add(new Entrant(form));
    }
    double slack = FIRST_SLACK * sample.values().length;
    while (refineAll(entrants)) {
      dropThoseBehind(entrants, Mixture.NEGLIGIBLE + slack);
      slack *= SLACK_DECAY;
    }
    dropThoseBehind(entrants, Mixture.NEGLIGIBLE);
    return entrants;
  }

  /** Runs a round of each unfinished search, and says whether there was one. */
  private static boolean refineAll(List<Entrant> entrants) {
    boolean ran = false;
    for (Entrant entrant : entrants) {
      if (!entrant.search.isFinished()) {
        entrant.refine();
        ran = true;
      }
    }
    return ran;
  }

  private static void dropThoseBehind(List<Entrant> entrants, double margin) {
    double limit = Collections.min(entrants).score + margin;
    for (int i = entrants.size() - 1; i >= 0; i--) {
      if (entrants.get(i).score > limit) {
        entrants.remove(i);
      }
    }
  }
}
