package dev.fleetcast.models.structural;

import dev.fleetcast.models.Driver;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.statespace.Periods;
import dev.fleetcast.models.statespace.Sample;
import java.util.Set;

/** Harvey's basic structural model: a local linear trend, a drifting season, and regressors. */
public record Ucm() implements Forecaster {
  @Override
  public Set<Driver.Role> takes() {
    return Driver.REGRESSORS;
  }

  @Override
  public FittedModel fit(Series history) {
    Periods periods = Periods.own(history, Components.LONGEST_SEASON);
    return new Components(new Season.Phases(periods.inState()), 0)
        .fit(new Sample(history, periods));
  }
}
