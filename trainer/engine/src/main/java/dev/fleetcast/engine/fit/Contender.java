package dev.fleetcast.engine.fit;

import dev.fleetcast.engine.config.CovariateUse;
import dev.fleetcast.engine.config.RunConfig;
import dev.fleetcast.models.Forecaster;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/**
 * One of a run's own models, ready to fit.
 *
 * @param forecasters by fold id, or {@link Fold#FUTURE}: what was learned from the fleet differs
 * @param notes text columns of {@code forecast_metadata} for all its rows
 */
public record Contender(
    String name,
    IntFunction<Forecaster> forecasters,
    CovariateUse use,
    boolean learnedFromFleet,
    Map<String, String> notes) {

  /** The config's own models as it sets them, each fitted to one series at a time. */
  public static List<Contender> of(RunConfig config) {
    return config.forecasters().entrySet().stream()
        .map(
            model ->
                new Contender(
                    model.getKey(),
                    fold -> model.getValue(),
                    config.covariateUse(model.getKey()),
                    false,
                    Map.of()))
        .toList();
  }

  Fit fit(History history) {
    return Guard.fit(name, forecasters.apply(history.fold().id()), use, history);
  }
}
