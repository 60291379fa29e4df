package dev.fleetcast.engine.run;

import static java.util.Objects.requireNonNull;

import dev.fleetcast.engine.Json;
import dev.fleetcast.engine.backtest.FoldPlan;
import dev.fleetcast.engine.backtest.Folds;
import dev.fleetcast.engine.fit.Cell;
import dev.fleetcast.engine.fit.Outcome;
import dev.fleetcast.engine.grid.Gridded;
import dev.fleetcast.engine.metrics.Errors;
import dev.fleetcast.engine.metrics.Metric;
import dev.fleetcast.engine.registry.PartRows;
import dev.fleetcast.engine.store.Manifest;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes {@code forecast_metadata}: a status for every series and model, whatever happened. */
final class MetadataRows {
  private final PartRows rows;
  private final Map<String, String> modelHashes = new LinkedHashMap<>();
  private final @Nullable FoldPlan plan;

  MetadataRows(PartRows rows, Manifest manifest) {
    this.rows = rows;
    this.plan = manifest.foldPlan();
    manifest
        .config()
        .modelParams()
        .forEach(
            (model, parameters) ->
                modelHashes.put(model, Digests.ofJson(List.of(model, parameters))));
  }

  void addInactive(byte[] id, Gridded.Inactive series) {
    for (String model : modelHashes.keySet()) {
      start(id, model)
          .text("cell_status", "inactive")
          .text("error_detail", series.reason())
          .endRow();
    }
  }

  void addFailed(byte[] id, Gridded.Failed series) {
    for (String model : modelHashes.keySet()) {
      start(id, model);
      setError(series.fault(), series.detail());
      rows.endRow();
    }
  }

  void addFitted(byte[] id, Gridded.Ready series, @Nullable Folds folds, Cell cell) {
    Gridded.Repairs repairs = series.repairs();
    start(id, cell.model())
        .number("fit_seconds", cell.nanos() / 1e9)
        .count("n_obs", series.values().length)
        .count("n_fits", cell.fits())
        .count("n_absent", repairs.absent())
        .count("n_empty", repairs.empty())
        .count("n_repeats", repairs.repeats());
    if (cell.outcome() instanceof Outcome.Forecasted made) {
      setForecast(made);
    } else {
      setError(Gridded.Fault.NOT_FINITE, ((Outcome.Failed) cell.outcome()).reason());
    }
    if (plan != null && folds != null) {
      setBacktest(series, plan, folds, cell);
    }
    rows.endRow();
  }

  private PartRows start(byte[] id, String model) {
    return rows.text("ts_id", id)
        .text("model_type", model)
        .text("model_hash", requireNonNull(modelHashes.get(model)));
  }

  private void setError(Gridded.Fault fault, String detail) {
    rows.text("cell_status", "error")
        .text("error_class", Json.name(fault))
        .text("error_detail", detail);
  }

  private void setForecast(Outcome.Forecasted made) {
    rows.text("cell_status", "ok")
        .text("best_params", Json.MAPPER.writeValueAsBytes(made.model().parameters()))
        .text("interval_source", "native")
        .text("interval_calibration", "native")
        .text("point_forecast_source", "raw")
        .text("point_forecast_decision", "engine-native");
    if (made.fallback() != null) {
      rows.text("fallback_model", made.fallback().model())
          .text("fallback_reason", made.fallback().reason());
    }
  }

  private void setBacktest(Gridded.Ready series, FoldPlan plan, Folds folds, Cell cell) {
    List<Cell.Backtest> scored = cell.backtests();
    boolean shortSeries = series.values().length < plan.lengthNeeded();
    boolean full = scored.size() == plan.folds() && !shortSeries;
    rows.text("backtest_status", scored.isEmpty() ? "unscored" : full ? "full" : "reduced")
        .count("n_folds_achieved", scored.size());
    if (!full) {
      rows.text(
          "backtest_note",
          shortSeries
              ? "all folds need "
                  + plan.lengthNeeded()
                  + " periods, and it has "
                  + series.values().length
              : "a fold had no known value to train on or to score");
    }
    if (scored.isEmpty()) {
      return;
    }
    rows.text("backtest_refit", "per_fold")
        .count("achieved_step", folds.step())
        .count("achieved_min_train", folds.minTrain())
        .date("first_val_date", series.timeAt(scored.get(0).fold().scoreFrom()))
        .date("last_val_date", series.timeAt(scored.get(scored.size() - 1).fold().scoreTo() - 1))
        .count(
            "n_fold_fallbacks",
            scored.stream().filter(fold -> fold.forecast().fallback() != null).count());
    List<Errors> errors = cell.errors();
    for (Metric metric : Metric.ALL) {
      rows.number(metric.column(), metric.meanOf(errors));
    }
  }
}
