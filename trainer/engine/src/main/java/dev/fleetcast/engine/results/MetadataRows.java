package dev.fleetcast.engine.results;

import dev.fleetcast.engine.Digests;
import dev.fleetcast.engine.Json;
import dev.fleetcast.engine.backtest.FoldPlan;
import dev.fleetcast.engine.config.RunConfig;
import dev.fleetcast.engine.draft.Frame;
import dev.fleetcast.engine.draft.Provenance;
import dev.fleetcast.engine.draft.Trajectory;
import dev.fleetcast.engine.grid.Gridded;
import dev.fleetcast.engine.metrics.Errors;
import dev.fleetcast.engine.metrics.Metric;
import dev.fleetcast.engine.registry.Field;
import dev.fleetcast.engine.registry.PartRows;
import dev.fleetcast.engine.store.Manifest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** Writes {@code forecast_metadata}: a status for every series and model, whatever happened. */
final class MetadataRows {
  private final PartRows rows;
  private final RunConfig config;
  private final Map<String, String> modelHashes = new HashMap<>();
  private final @Nullable FoldPlan plan;
  private @Nullable String level;

  MetadataRows(PartRows rows, Manifest manifest) {
    this.rows = rows;
    this.config = manifest.config();
    this.plan = manifest.foldPlan();
  }

  /** The {@code hierarchy_level} of the rows that follow. */
  void setLevel(@Nullable String level) {
    this.level = level;
  }

  void addInactive(byte[] id, Gridded.Inactive series) {
    for (String model : config.publishedModels()) {
      start(id, model)
          .text("cell_status", "inactive")
          .text("error_detail", series.reason())
          .endRow();
    }
  }

  void addFailed(byte[] id, Gridded.Failed series) {
    for (String model : config.publishedModels()) {
      start(id, model);
      setError(series);
      rows.endRow();
    }
  }

  void addFitted(byte[] id, Frame frame, IntToLongFunction times, Cell cell) {
    Provenance provenance = cell.draft().provenance();
    start(id, cell.draft().model())
        .number("fit_seconds", provenance.nanos() / 1e9)
        .count("n_obs", frame.length())
        .count("n_fits", provenance.fits())
        .count("n_absent", frame.repairs().absent())
        .count("n_empty", frame.repairs().empty())
        .count("n_censored", frame.repairs().stockOuts())
        .count("n_repeats", frame.repairs().repeats());
    if (!provenance.engine().equals(Provenance.OWN_ENGINE)) {
      rows.text("compute_engine", provenance.engine());
    }
    provenance.notes().forEach(this::setNote);
    if (cell.future() != null) {
      setForecast(cell, cell.future());
    } else {
      setError(cell.failure());
    }
    if (plan != null) {
      setBacktest(frame, times, plan, cell);
    }
    rows.endRow();
  }

  private PartRows start(byte[] id, String model) {
    String hash =
        modelHashes.computeIfAbsent(
            model,
            name ->
                Digests.ofJson(List.of(name, config.modelParams().getOrDefault(name, Map.of()))));
    if (level != null) {
      rows.text("hierarchy_level", level);
    }
    return rows.text("ts_id", id).text("model_type", model).text("model_hash", hash);
  }

  private void setNote(String column, @Nullable String note) {
    if (note != null && rows.table().field(column).type() == Field.Type.INT64) {
      rows.count(column, Long.parseLong(note));
    } else if (note != null) {
      rows.text(column, note);
    }
  }

  private void setError(Gridded.Failed failure) {
    rows.text("cell_status", "error")
        .text("error_class", Json.name(failure.fault()))
        .text("error_detail", failure.detail());
  }

  private void setForecast(Cell cell, Shipped future) {
    Provenance provenance = cell.draft().provenance();
    rows.text("cell_status", "ok")
        .text("interval_source", cell.calibration().equals("native") ? "native" : "residual")
        .text("interval_calibration", cell.calibration())
        .text(
            "point_forecast_source",
            Double.isNaN(config.output().serviceLevel()) ? cell.point().source() : "quantile")
        .text("point_forecast_decision", cell.point().decision())
        .number("point_forecast_margin", cell.point().margin());
    if (provenance.parameters() != null) {
      rows.text("best_params", provenance.parameters());
    }
    if (provenance.artifact() != null) {
      rows.text("model_artifact", provenance.artifact());
    }
    if (!provenance.covariates().isEmpty()) {
      rows.text("covariates_used", Json.MAPPER.writeValueAsBytes(provenance.covariates()));
    }
    Trajectory.Fallback fallback = future.raw().fallback();
    if (fallback != null) {
      rows.text("fallback_model", fallback.model()).text("fallback_reason", fallback.reason());
    }
  }

  private void setBacktest(Frame frame, IntToLongFunction times, FoldPlan plan, Cell cell) {
    List<Cell.Scored> scored = cell.folds();
    boolean shortSeries = frame.length() < plan.lengthNeeded();
    boolean full = scored.size() == plan.folds() && !shortSeries;
    rows.text("backtest_status", scored.isEmpty() ? "unscored" : full ? "full" : "reduced")
        .count("n_folds_achieved", scored.size());
    if (shortSeries) {
      rows.text(
          "backtest_note",
          "all folds need " + plan.lengthNeeded() + " periods, and it has " + frame.length());
    } else if (!full) {
      rows.text(
          "backtest_note",
          scored.size() < frame.folds().size()
              ? "this model did not forecast every fold"
              : "a fold had no known value to train on or to score");
    }
    if (scored.isEmpty()) {
      return;
    }
    rows.text("backtest_refit", cell.draft().provenance().refit())
        .count("achieved_step", frame.foldStep())
        .count("achieved_min_train", frame.minTrain())
        .date(
            "first_val_date",
            times.applyAsLong(scored.get(0).forecast().window().fold().scoreFrom()))
        .date(
            "last_val_date",
            times.applyAsLong(
                scored.get(scored.size() - 1).forecast().window().fold().scoreTo() - 1))
        .count(
            "n_fold_fallbacks",
            scored.stream().filter(fold -> fold.forecast().raw().fallback() != null).count())
        .number("staleness_gap", cell.stalenessGap());
    List<Errors> errors =
        scored.stream()
            .filter(fold -> config.isHeldOut(fold.foldId()))
            .map(Cell.Scored::errors)
            .toList();
    for (Metric metric : Metric.ALL) {
      rows.number(metric.column(), metric.meanOf(errors));
    }
  }
}
