package dev.fleetcast.engine.registry;

import dev.fleetcast.engine.Json;
import dev.fleetcast.engine.metrics.Metric;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** The registry's tables. In the schemas, a star marks a column that is never null. */
public enum Table {
  RUN_REGISTRY(
      """
      run_id STRING*, created_at TIMESTAMP*, snapshot_millis INT64, user_id STRING, git_sha STRING,
      python_runtime STRING, bq_models STRING_ARRAY, backtest_on BOOL, decision_metric STRING,
      ensemble_strategies STRING_ARRAY, raw_config STRING*, status STRING, n_series INT64,
      n_models INT64, runtime_seconds FLOAT64, job_telemetry STRING, run_name STRING,
      is_trial BOOL, output_model STRING, failure_reason STRING, build STRING, format_version INT64,
      as_of TIMESTAMP, targets_digest STRING, n_with_targets INT64, n_reporting INT64
      """),
  RUN_DECISIONS("run_id STRING*, created_at TIMESTAMP*, decision STRING*, user_id STRING"),
  RUN_JOBS(
      """
      job_id STRING*, run_id STRING*, family STRING*, attempt INT64*, runtime STRING,
      spark_mode STRING, hardware STRING, gpu_type STRING, system_job_id STRING, status STRING,
      created_at TIMESTAMP*, started_at TIMESTAMP, ended_at TIMESTAMP, runtime_seconds FLOAT64,
      failure_reason STRING, job_telemetry STRING
      """),
  RUN_LEADERBOARD(
      """
      run_id STRING*, created_at TIMESTAMP*, model_rank INT64*, model_type STRING*,
      decision_metric STRING, score FLOAT64, n_scored INT64, n_undefined INT64, n_fallbacks INT64,
      pooled_wape FLOAT64, mean_mase_seasonal FLOAT64, mean_coverage FLOAT64, gain_over_naive FLOAT64,
      base_model STRING, training_mode STRING, covariates_used STRING, reconciliation STRING
      """),
  RUN_LEVEL_SCORES(
      """
      run_id STRING*, created_at TIMESTAMP*, level_index INT64*, hierarchy_level STRING*,
      model_type STRING*, score FLOAT64, n_scored INT64, pooled_wape FLOAT64,
      mean_mase_seasonal FLOAT64, mean_coverage FLOAT64, gain_over_naive FLOAT64
      """),
  FORECAST_METADATA(
      """
      run_id STRING*, ts_id STRING*, model_type STRING*, compute_engine STRING*,
      model_hash STRING*, ensemble_id STRING, fold_id INT64,
      """
          + Metric.ALL.stream()
              .map(metric -> metric.column() + " FLOAT64,")
              .collect(Collectors.joining())
          + """
          fit_seconds FLOAT64, best_params STRING, model_artifact STRING, created_at TIMESTAMP*,
          worker_id STRING, cell_started_at TIMESTAMP, cell_ended_at TIMESTAMP, cpu_seconds FLOAT64,
          process_rss_bytes INT64, peak_gpu_bytes INT64, intraop_threads INT64, n_obs INT64,
          cell_status STRING, error_class STRING, error_detail STRING, backtest_status STRING,
          backtest_note STRING, n_folds_achieved INT64, achieved_step INT64,
          achieved_min_train INT64, first_val_date DATE, last_val_date DATE, interval_source STRING,
          point_forecast_source STRING, point_forecast_decision STRING, interval_calibration STRING,
          point_forecast_margin FLOAT64, ensemble_scoring STRING, hpo_scoring STRING, n_fits INT64,
          train_rows_total INT64, n_hpo_fits INT64, fit_diagnostics STRING, device_requested STRING,
          device_available STRING, device_used STRING, device_name STRING, backtest_refit STRING,
          staleness_gap FLOAT64, fallback_model STRING, fallback_reason STRING,
          n_fold_fallbacks INT64, n_absent INT64, n_empty INT64, n_repeats INT64,
          n_censored INT64,
          covariates_used STRING, transform_note STRING, hierarchy_level STRING,
          hpo_params STRING, cold_start STRING, cold_start_from STRING
          """),
  FORECAST_PREDICTIONS(
      """
      run_id STRING*, ts_id STRING*, model_type STRING*, compute_engine STRING, ensemble_id STRING,
      forecast_date DATE*, forecast_time TIMESTAMP*, yhat FLOAT64, yhat_raw FLOAT64,
      yhat_adjusted FLOAT64, yhat_lower FLOAT64, yhat_upper FLOAT64, quantiles STRING,
      created_at TIMESTAMP, explanations STRING
      """),
  BACKTEST_OOF(
      """
      run_id STRING*, ts_id STRING*, model_type STRING*, fold_id INT64*, forecast_date DATE*,
      forecast_time TIMESTAMP*, y_true FLOAT64, yhat FLOAT64, yhat_raw FLOAT64,
      yhat_adjusted FLOAT64, cutoff_date DATE, horizon_step INT64, yhat_lower FLOAT64,
      yhat_upper FLOAT64, created_at TIMESTAMP, ensemble_id STRING, yhat_stale FLOAT64
      """);

  /** The tables that are loaded from parts. Rows are appended to the others one run at a time. */
  public static final List<Table> OF_PARTS =
      List.of(FORECAST_METADATA, FORECAST_PREDICTIONS, BACKTEST_OOF);

  @SuppressWarnings("ImmutableEnumChecker")
  private final List<Field> fields;

  Table(String schema) {
    fields =
        Arrays.stream(schema.split(","))
            .map(field -> field.strip().split("[ *]", -1))
            .map(words -> new Field(words[0], Field.Type.valueOf(words[1]), words.length > 2))
            .toList();
  }

  /** The table's name in SQL. */
  public String id() {
    return Json.name(this);
  }

  public List<Field> fields() {
    return fields;
  }

  public Field field(String name) {
    return fields.stream()
        .filter(field -> field.name().equals(name))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException(id() + " has no column " + name));
  }
}
