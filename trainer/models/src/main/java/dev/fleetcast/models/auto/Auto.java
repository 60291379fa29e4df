package dev.fleetcast.models.auto;

import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecast;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.ets.AutoEts;
import dev.fleetcast.models.season.Decomposition;
import dev.fleetcast.models.theta.AutoTheta;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The default model: the mean of {@link AutoEts} and {@link AutoTheta}, band and all. */
public record Auto() implements Forecaster {
  @Override
  public FittedModel fit(Series history) {
    Decomposition decomposition = new Decomposition(history);
    return new Pair(AutoEts.DEFAULTS.fit(decomposition), AutoTheta.DEFAULTS.fit(decomposition));
  }

  private record Pair(FittedModel ets, FittedModel theta) implements FittedModel {
    @Override
    public Forecast forecast(int horizon) {
      Forecast first = ets.forecast(horizon);
      Forecast second = theta.forecast(horizon);
      return new Forecast(
          midpoints(first.mean(), second.mean()),
          midpoints(first.lower(), second.lower()),
          midpoints(first.upper(), second.upper()));
    }

    @Override
    public Map<String, Object> parameters() {
      Map<String, Object> parameters = new LinkedHashMap<>();
      addAll(parameters, "ets_", ets);
      addAll(parameters, "theta_", theta);
      return parameters;
    }

    @Override
    public Optional<FittedModel> advancedTo(Series longer) {
      return ets.advancedTo(longer)
          .flatMap(first -> theta.advancedTo(longer).map(second -> new Pair(first, second)));
    }

    @Override
    public Map<String, Object> state() {
      Map<String, Object> state = new LinkedHashMap<>();
      state.put("ets", ets.state());
      state.put("theta", theta.state());
      return state;
    }

    private static void addAll(Map<String, Object> parameters, String prefix, FittedModel member) {
      for (Map.Entry<String, Object> parameter : member.parameters().entrySet()) {
        parameters.put(prefix + parameter.getKey(), parameter.getValue());
      }
    }

    private static double[] midpoints(double[] first, double[] second) {
      double[] midpoints = new double[first.length];
      for (int step = 0; step < midpoints.length; step++) {
        // Halved apart, because their sum may overflow.
        midpoints[step] = first[step] / 2 + second[step] / 2;
      }
      return midpoints;
    }
  }
}
