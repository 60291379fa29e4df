package dev.fleetcast.models;

import java.util.Map;

/** What a {@link Forecaster} learned from one series. */
public interface FittedModel {
  /** Forecasts the {@code horizon} periods that follow the history. */
  Forecast forecast(int horizon);

  /** What the fit chose, in a stable order: finite numbers, strings and booleans only. */
  Map<String, Object> parameters();
}
