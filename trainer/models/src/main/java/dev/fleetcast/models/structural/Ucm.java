package dev.fleetcast.models.structural;

import dev.fleetcast.models.Driver;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.statespace.Sample;
import dev.fleetcast.models.statespace.SeasonPlan;
import java.util.Set;

/** Harvey's basic structural model: a local linear trend, a drifting season, and regressors. */
public record Ucm() implements Forecaster {
  @Override
  public Set<Driver.Role> takes() {
    return Driver.REGRESSORS;
  }

  @Override
  public FittedModel fit(Series history) {
    SeasonPlan seasons = SeasonPlan.own(history, Components.LONGEST_SEASON);
    return new Components(new Season.Phases(seasons.inState()), 0)
        .fit(new Sample(history, seasons));
  }
}
