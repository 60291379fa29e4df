package dev.fleetcast.models;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a {@link Forecaster} learned from one series. */
public interface FittedModel {
  /** Forecasts the {@code horizon} periods that follow the history. */
  Forecast forecast(int horizon);

  /** What the fit chose, in a stable order: finite numbers, strings and booleans only. */
  Map<String, Object> parameters();

  /**
   * This model with its parameters frozen, after it has seen more values; empty if it cannot.
   *
   * @param longer starts where the fitted history starts, and ends later
   */
  default Optional<FittedModel> advancedTo(Series longer) {
    return Optional.empty();
  }

  /** The drivers' shares of the forecast; empty if it has no drivers. */
  default Optional<Explanation> explain(int horizon) {
    return Optional.empty();
  }

  /** The members that it combines, if a backtest may weigh them anew. */
  default List<Vote> votes(int horizon) {
    return List.of();
  }

  /** What is kept of a persisted model: numbers, text, booleans, and lists and maps of them. */
  default Map<String, Object> state() {
    return parameters();
  }
}
