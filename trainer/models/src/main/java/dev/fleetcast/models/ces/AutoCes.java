package dev.fleetcast.models.ces;

import dev.fleetcast.models.CannotFitException;
import dev.fleetcast.models.Description;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.Mixture;
import dev.fleetcast.models.Race;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.Tune;
import java.util.ArrayList;
import java.util.List;

/** Complex exponential smoothing (Svetunkov, Kourentzes and Ord, 2022). */
public record AutoCes(
    @Description("The season: n for none, s simple, p partial, f full, or z to weigh all by AICc.")
        @Tune
        Form model)
    implements Forecaster {
  /** Every parameter at its default. */
  public static final AutoCes DEFAULTS = new AutoCes(Form.Z);

  /** Points beyond a form's parameters: one for the variance and two to define AICc. */
  private static final int SPARE_POINTS = 3;

  /** Checks the form. */
  public AutoCes {
    if (model == null) {
      throw new IllegalArgumentException("model must be z, n, s, p or f, but is null");
    }
  }

  @Override
  public FittedModel fit(Series history) {
    List<Form> forms = forms(history);
    Sample sample = new Sample(history);
    Kernel kernel = new Kernel(sample);
    List<Search> searches = new ArrayList<>();
    for (Form form : forms) {
      searches.add(new Search(form, sample, kernel));
    }
    List<FittedForm> fits = new ArrayList<>();
    for (Search search : Race.finalists(searches, history.length())) {
      fits.add(search.fitted());
    }
    return new Mixture(fits, history.scale());
  }

  private List<Form> forms(Series history) {
    int period = history.seasonLength();
    Form required = model == Form.Z || period == 1 ? Form.N : model;
    CannotFitException.requirePoints(history, fewestPoints(required, period), required.label());
    List<Form> forms = new ArrayList<>(List.of(required));
    if (model == Form.Z && period > 1) {
      for (Form form : List.of(Form.S, Form.P, Form.F)) {
        if (history.length() >= fewestPoints(form, period)) {
          forms.add(form);
        }
      }
    }
    return forms;
  }

  private static long fewestPoints(Form form, int period) {
    long seasons = form.hasSeason() ? 2L * period : 0;
    return Math.max(seasons, (long) form.parameterCount(period) + SPARE_POINTS);
  }
}
