package dev.fleetcast.engine.config;

import dev.fleetcast.models.Description;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.Tune;
import java.lang.reflect.RecordComponent;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.PropertyNamingStrategies;

/** The {@code hpo} section: the search for each model's parameters. */
public record HpoConfig(
    @Description("Searches each model's parameters for the best decision metric.") boolean enabled,
    @Description("tpe tries most near the best so far; random anywhere. optuna means tpe.")
        Engine engine,
    @Description("The most settings tried for a model. The first is the config's own.") int nTrials,
    @Description("One search for all series, or one for each. A global model always has one.")
        Granularity granularity,
    @Description("The series that a fleetwide search scores.") int sampleSize,
    @Description("Another name for sample_size.") @Nullable Integer sampleN) {

  private static final int USUAL_SAMPLE = 20;

  static final HpoConfig DEFAULTS =
      new HpoConfig(false, Engine.TPE, 20, Granularity.FLEETWIDE, USUAL_SAMPLE, null);

  /** How the next trial is chosen. */
  public enum Engine {
    TPE,
    /** Read as {@link #TPE}, the method that configs of that name ask for. */
    OPTUNA,
    RANDOM
  }

  /** What one search is for. */
  public enum Granularity {
    FLEETWIDE,
    PER_SERIES
  }

  public HpoConfig {
    engine = engine == Engine.OPTUNA ? Engine.TPE : engine;
    if (sampleN != null) {
      Checks.require(
          sampleSize == USUAL_SAMPLE || sampleSize == sampleN,
          "hpo.sample_n is another name for hpo.sample_size, but they differ. Keep one of them.");
      sampleSize = sampleN;
      sampleN = null;
    }
    Checks.range("hpo.n_trials", nTrials, 1, 1_000);
    Checks.range("hpo.sample_size", sampleSize, 1, 10_000);
  }

  /** Whether a model is searched. */
  public boolean tunes(Forecaster model) {
    return enabled && !searched(model).isEmpty();
  }

  /** The parameters that a search may set, by their keys in {@code model_params}, in order. */
  public static Map<String, RecordComponent> searched(Object settings) {
    Map<String, RecordComponent> searched = new LinkedHashMap<>();
    for (RecordComponent parameter : settings.getClass().getRecordComponents()) {
      if (parameter.isAnnotationPresent(Tune.class)) {
        searched.put(
            PropertyNamingStrategies.SNAKE_CASE.nameForField(null, null, parameter.getName()),
            parameter);
      }
    }
    return searched;
  }
}
