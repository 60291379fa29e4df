package dev.fleetcast.models.auto;

import dev.fleetcast.models.CannotFitException;
import dev.fleetcast.models.Driver;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.regression.Design;
import java.util.Set;

/** The default model: a weighted pool of cheap models that suit the series, and its drivers. */
public record Auto() implements Forecaster {
  static final int FEWEST_POINTS = 5;

  @Override
  public Set<Driver.Role> takes() {
    return Driver.REGRESSORS;
  }

  @Override
  public FittedModel fit(Series history) {
    CannotFitException.requirePoints(history, FEWEST_POINTS, "its simplest members");
    Design design = new Design(history);
    return design.columns().length == 0 || history.minimum() == history.maximum()
        ? Pool.fit(history)
        : new Driven(history, design);
  }
}
