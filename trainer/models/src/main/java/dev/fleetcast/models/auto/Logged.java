package dev.fleetcast.models.auto;

import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecast;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.Series;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A model fitted to a positive history's logarithms, so that its effects multiply. */
final class Logged implements FittedModel {
  private final FittedModel inner;
  private final double scale;

  Logged(Series history, Forecaster model) {
    inner = model.fit(Views.of(history, Views.logs(history)));
    scale = history.scale();
  }

  @Override
  public Forecast forecast(int horizon) {
    Forecast forecast = inner.forecast(horizon);
    for (double[] values : List.of(forecast.mean(), forecast.lower(), forecast.upper())) {
      Arrays.setAll(values, step -> StrictMath.exp(values[step]) * scale);
    }
    return forecast;
  }

  @Override
  public Map<String, Object> parameters() {
    return inner.parameters();
  }

  @Override
  public Map<String, Object> state() {
    return new TreeMap<>(Map.of("scale", scale, "logarithms", inner.state()));
  }
}
