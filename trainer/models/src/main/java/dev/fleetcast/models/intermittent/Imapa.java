package dev.fleetcast.models.intermittent;

import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.Series;

/** Averages over every bucket width up to {@link Adida}'s (Petropoulos and Kourentzes, 2015). */
public record Imapa() implements Forecaster {
  @Override
  public FittedModel fit(Series history) {
    return Aggregation.fit(history, Demands.of(history), 1);
  }
}
