package dev.fleetcast.engine.fit;

import dev.fleetcast.engine.config.CovariateUse;
import dev.fleetcast.engine.config.RunConfig;
import dev.fleetcast.models.Forecaster;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;

/**
 * One of a run's own models, ready to fit.
 *
 * @param settings its record of parameters, after any tuning
 * @param forecasters by fold id, or {@link Fold#FUTURE}: what was learned from the fleet differs
 * @param notes columns of {@code forecast_metadata} for all its rows
 */
public record Contender(
    String name,
    Forecaster settings,
    IntFunction<Forecaster> forecasters,
    CovariateUse use,
    boolean learnedFromFleet,
    Map<String, String> notes) {

  /** The config's own models as it sets them, each fitted to one series at a time. */
  public static List<Contender> of(RunConfig config) {
    return config.forecasters().entrySet().stream()
        .map(model -> local(model.getKey(), model.getValue(), config.covariateUse(model.getKey())))
        .toList();
  }

  /** A model that is fitted to one series at a time. */
  public static Contender local(String name, Forecaster settings, CovariateUse use) {
    return new Contender(name, settings, fold -> settings, use, false, Map.of());
  }

  /** This model applying what it learned from the fleet. */
  public Contender taught(IntFunction<Forecaster> byFold) {
    return new Contender(name, settings, byFold, use, true, notes);
  }

  public Contender noting(Map<String, String> more) {
    Map<String, String> all = new TreeMap<>(notes);
    all.putAll(more);
    return new Contender(name, settings, forecasters, use, learnedFromFleet, all);
  }

  Fit fit(History history) {
    return Guard.fit(name, forecasters.apply(history.fold().id()), use, history);
  }
}
