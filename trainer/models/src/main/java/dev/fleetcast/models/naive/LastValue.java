package dev.fleetcast.models.naive;

import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.Series;

/** Repeats the last value. It fits every series, so it can end a chain of fallbacks. */
public record LastValue() implements Forecaster {
  @Override
  public FittedModel fit(Series history) {
    return NaiveSeasonal.repeatLast(1, history);
  }
}
