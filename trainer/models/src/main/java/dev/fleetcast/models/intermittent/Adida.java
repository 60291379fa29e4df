package dev.fleetcast.models.intermittent;

import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.Series;

/** Smooths buckets that hold one demand on average (Nikolopoulos and others, 2011). */
public record Adida() implements Forecaster {
  @Override
  public FittedModel fit(Series history) {
    Demands demands = Demands.of(history);
    return Aggregation.fit(history, demands, demands.interval());
  }
}
