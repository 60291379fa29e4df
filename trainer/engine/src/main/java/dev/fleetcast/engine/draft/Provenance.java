package dev.fleetcast.engine.draft;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a model came by its forecasts of one series.
 *
 * @param engine the {@code compute_engine} column
 * @param parameters what the last fit chose, as JSON
 * @param refit how folds were fitted: the {@code backtest_refit} column
 * @param covariates those that could move the future's forecast
 * @param artifact where the fitted model is kept
 * @param notes other text columns of {@code forecast_metadata}, by name
 */
public record Provenance(
    String engine,
    @Nullable String parameters,
    int fits,
    long nanos,
    String refit,
    List<String> covariates,
    @Nullable String artifact,
    Map<String, String> notes) {

  /** The {@code compute_engine} and runtime of our own models. */
  public static final String OWN_ENGINE = "fleetcast";

  /** Each fold had a fit of its own. */
  public static final String PER_FOLD = "per_fold";

  /** The note of a forecast from borrowed history. */
  public static final String COLD_START = "cold_start";

  /** For forecasts that are worked out from other models' forecasts. */
  public static Provenance derived(
      @Nullable String parameters, List<String> covariates, Map<String, String> notes) {
    return new Provenance(OWN_ENGINE, parameters, 0, 0, PER_FOLD, covariates, null, notes);
  }

  public Provenance withParameters(String json) {
    return new Provenance(engine, json, fits, nanos, refit, covariates, artifact, notes);
  }
}
