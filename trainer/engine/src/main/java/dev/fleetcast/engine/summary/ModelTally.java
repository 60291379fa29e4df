package dev.fleetcast.engine.summary;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * One model's results over some series, in a form that can be merged.
 *
 * @param forecast the series that it forecast, by a fallback or not
 * @param fallbacks the series whose future a simpler model forecast
 * @param foldFallbacks those with a scored fold that one forecast
 * @param errors the series that were fit to forecast, but got nothing from this model
 * @param covariates for each, the series whose forecasts it could move
 * @param served the share of the scored actuals that {@code yhat} met
 */
public record ModelTally(
    long forecast,
    Failures fallbacks,
    Failures foldFallbacks,
    Failures errors,
    Map<String, Long> covariates,
    Scores scores,
    Ratio served) {

  ModelTally plus(ModelTally other) {
    Map<String, Long> both =
        other.covariates.isEmpty() ? covariates : new LinkedHashMap<>(covariates);
    other.covariates.forEach((name, series) -> both.merge(name, series, Long::sum));
    return new ModelTally(
        forecast + other.forecast,
        fallbacks.plus(other.fallbacks),
        foldFallbacks.plus(other.foldFallbacks),
        errors.plus(other.errors),
        both,
        scores.plus(other.scores),
        served.plus(other.served));
  }
}
