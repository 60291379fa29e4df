package dev.fleetcast.models.tbats;

import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecast;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.season.Decomposition;
import java.util.Map;
import java.util.Optional;

/** A fit to transformed values. Its points turn back as medians, and its band leans upwards. */
record Transformed(FittedModel fit, Power power) implements FittedModel {
  @Override
  public Forecast forecast(int horizon) {
    Forecast bent = fit.forecast(horizon);
    return new Forecast(
        power.invert(bent.mean()), power.invert(bent.lower()), power.invert(bent.upper()));
  }

  @Override
  public Map<String, Object> parameters() {
    Map<String, Object> parameters = fit.parameters();
    parameters.put("lambda", power.lambda());
    return parameters;
  }

  @Override
  public Optional<FittedModel> advancedTo(Series longer) {
    if (!Decomposition.suitsRatios(longer)) {
      return Optional.empty();
    }
    return fit.advancedTo(Series.of(power.apply(longer), 1))
        .map(advanced -> new Transformed(advanced, power));
  }

  @Override
  public Map<String, Object> state() {
    Map<String, Object> state = fit.state();
    state.put("lambda", power.lambda());
    state.put("unit", power.unit());
    return state;
  }
}
