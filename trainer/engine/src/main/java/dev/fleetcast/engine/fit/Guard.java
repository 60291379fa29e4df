package dev.fleetcast.engine.fit;

import dev.fleetcast.models.CannotFitException;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.naive.LastValue;
import dev.fleetcast.models.naive.NaiveSeasonal;
import java.util.List;
import java.util.Map;

/** Fits a model, and when that fails tries simpler ones, so that no series ends a run. */
final class Guard {
  private static final List<Map.Entry<String, Forecaster>> LAST_RESORT =
      List.of(Map.entry("last_value", new LastValue()));
  private static final List<Map.Entry<String, Forecaster>> SEASONAL_RESORTS =
      List.of(Map.entry("naive_seasonal", new NaiveSeasonal()), LAST_RESORT.get(0));

  private Guard() {}

  static Outcome forecast(String name, Forecaster model, History history) {
    String reason;
    try {
      return history.forecast(model, null);
    } catch (RuntimeException e) {
      // A bug met by one odd series is reported on its row, like any other reason.
      reason = name + " " + (e instanceof CannotFitException ? e.getMessage() : "failed with " + e);
    }
    for (Map.Entry<String, Forecaster> resort :
        history.series().seasonLength() > 1 ? SEASONAL_RESORTS : LAST_RESORT) {
      try {
        return history.forecast(resort.getValue(), new Outcome.Fallback(resort.getKey(), reason));
      } catch (CannotFitException unsuitable) {
        // The next one needs less.
      }
    }
    return new Outcome.Failed(reason + ", and so did every fallback. Check the size of its values");
  }
}
