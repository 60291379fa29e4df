package dev.fleetcast.models.ets;

import dev.fleetcast.models.CannotFitException;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.ets.Form.Component;
import dev.fleetcast.models.season.Decomposition;
import java.util.List;

/** Additive trend and season, undamped. With a season length of 1 it is Holt's linear method. */
public record HoltWinters() implements Forecaster {
  @Override
  public FittedModel fit(Series history) {
    int period = history.seasonLength();
    Component season = period > 1 ? Component.ADDITIVE : Component.NONE;
    Form form = new Form(Component.ADDITIVE, Component.ADDITIVE, false, season);
    if (form.hasSeason()) {
      CannotFitException.requirePoints(history, 2L * period, "a season of " + period);
    }
    CannotFitException.requirePoints(history, form.parameterCount(period) + 1L, form.label());
    return new Contest(new Decomposition(history), Criterion.AIC).fit(List.of(form));
  }
}
