package dev.fleetcast.models.ets;

import dev.fleetcast.models.CannotFitException;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Mixture;
import dev.fleetcast.models.Race;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.season.Decomposition;
import java.util.ArrayList;
import java.util.List;

/** Races the forms, and mixes the sound ones among the finalists. */
final class Contest {
  private final Sample sample;
  private final Criterion criterion;
  private final Kernel kernel;
  private final Candidates candidates = new Candidates();

  private final class Entrant implements Race.Entrant {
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

    @Override
    public void refine() {
      search.refine(kernel, candidates);
      score = (sample.weights(search.form()).deviance(search.loss()) + penalty) / Race.TEMPERATURE;
    }

    FittedForm fitted(Sample.Run run) {
      int length = sample.history().length();
      double freedom = sample.history().degreesOfFreedom(length, parameterCount);
      double variance = run.squaredErrors() / freedom;
      return new FittedForm(
          search.form(), search.best(), run.end(), variance, freedom, length, score);
    }

    @Override
    public boolean isFinished() {
      return search.isFinished();
    }

    @Override
    public double score() {
      return score;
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
    return Race.finalists(entrants, sample.values().length);
  }
}
