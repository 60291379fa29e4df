-- view v_runs
-- One row a run. A published status outranks a failure, which outranks RUNNING.
SELECT *
FROM ${run_registry}
WHERE TRUE
QUALIFY ROW_NUMBER() OVER (
  PARTITION BY run_id
  ORDER BY status IN ('COMPLETED', 'PARTIAL') DESC, status = 'FAILED' DESC, created_at DESC) = 1

-- view v_published_runs
-- A run is served from its snapshot's time, or a backfill's as-of time, or when it was promoted.
WITH decisions AS (
  SELECT run_id, decision, created_at
  FROM ${run_decisions}
  WHERE TRUE
  QUALIFY ROW_NUMBER() OVER (
    PARTITION BY run_id ORDER BY decision = 'DELETED' DESC, created_at DESC) = 1
), runs AS (
  SELECT
    r.*, d.decision,
    COALESCE(d.decision = 'PROMOTED', NOT r.is_trial) AS is_eligible,
    CASE
      WHEN d.decision = 'PROMOTED' THEN UNIX_MICROS(d.created_at)
      WHEN UNIX_MICROS(r.as_of) < r.snapshot_millis * 1000 THEN UNIX_MICROS(r.as_of)
      ELSE r.snapshot_millis * 1000
    END AS served_from
  FROM ${v_runs} AS r
  LEFT JOIN decisions AS d ON d.run_id = r.run_id
  WHERE r.status IN ('COMPLETED', 'PARTIAL') AND COALESCE(d.decision, '') != 'DELETED'
)
SELECT
  *,
  is_eligible AND ROW_NUMBER() OVER (
    PARTITION BY run_name, is_eligible
    ORDER BY served_from DESC, created_at DESC, run_id) = 1 AS is_current
FROM runs

-- view v_forecast
-- One forecast a series, from each run name's newest snapshot. In a hierarchy, they add up.
WITH chosen AS (
  SELECT r.run_name, m.run_id, m.ts_id, m.model_type, m.fallback_model, m.hierarchy_level
  FROM ${v_published_runs} AS r
  JOIN ${forecast_metadata} AS m ON m.run_id = r.run_id
  JOIN ${run_leaderboard} AS l ON l.run_id = m.run_id AND l.model_type = m.model_type
  WHERE r.is_current AND m.cell_status = 'ok' AND m.fold_id IS NULL
  QUALIFY ROW_NUMBER() OVER (
    PARTITION BY m.run_id, m.ts_id
    ORDER BY COALESCE(m.model_type = r.output_model, FALSE) DESC, l.reconciliation IS NULL,
      l.model_rank) = 1
)
SELECT
  c.run_name, p.run_id, p.ts_id, p.model_type, p.forecast_date, p.forecast_time,
  p.yhat, p.yhat_lower, p.yhat_upper, c.fallback_model, p.created_at, c.hierarchy_level
FROM ${forecast_predictions} AS p
JOIN chosen AS c ON c.run_id = p.run_id AND c.ts_id = p.ts_id AND c.model_type = p.model_type

-- view v_run_jobs
SELECT
  job_id, run_id, family, attempt, runtime, spark_mode, hardware, gpu_type, system_job_id, status,
  created_at, started_at, ended_at, runtime_seconds, failure_reason,
  (UNIX_MICROS(started_at) - UNIX_MICROS(created_at)) / 1e6 AS provision_seconds,
  runtime_seconds AS execute_seconds,
  CAST(NULL AS STRING) AS device_verdict, CAST(NULL AS STRING) AS device_use,
  CAST(NULL AS STRING) AS probe_handle, CAST(NULL AS STRING) AS capacity
FROM ${run_jobs}
WHERE TRUE
QUALIFY ROW_NUMBER() OVER (PARTITION BY job_id ORDER BY attempt DESC) = 1

-- view v_run_summary
WITH jobs AS (
  SELECT
    run_id, COUNT(*) AS n_jobs, MAX(runtime_seconds) AS longest, SUM(runtime_seconds) AS total,
    (UNIX_MICROS(MAX(ended_at)) - UNIX_MICROS(MIN(created_at))) / 1e6 AS span
  FROM ${v_run_jobs}
  GROUP BY run_id
)
SELECT
  r.run_id, r.run_name, r.created_at, r.status, r.is_trial, r.failure_reason, r.python_runtime,
  r.n_series, r.n_models, r.backtest_on, r.runtime_seconds,
  PARSE_JSON(r.raw_config, wide_number_mode => 'round') AS config,
  j.n_jobs, j.longest AS longest_job_seconds, j.total AS jobs_seconds, j.span AS jobs_span_seconds,
  j.span - j.longest AS overhead_seconds,
  (j.span - j.longest) / NULLIF(j.span, 0) AS overhead_fraction,
  CAST(NULL AS INT64) AS executor_instances, CAST(NULL AS INT64) AS executor_cores,
  CAST(NULL AS INT64) AS max_executors, CAST(NULL AS STRING) AS executor_memory,
  CAST(NULL AS STRING) AS executor_memory_overhead, CAST(NULL AS INT64) AS dcu_milli_seconds,
  CAST(NULL AS STRING) AS runtime_version, CAST(NULL AS STRING) AS sizing,
  CAST(NULL AS STRING) AS capacity
FROM ${v_runs} AS r
LEFT JOIN jobs AS j ON j.run_id = r.run_id

-- view v_model_leaderboard
SELECT
  m.run_id, m.model_type, m.ensemble_id, l.model_rank, l.decision_metric, l.score,
  l.gain_over_naive, l.base_model, l.training_mode AS scope_capability, l.training_mode,
  CAST(NULL AS STRING) AS cov_profile, l.covariates_used IS NULL AS is_univariate,
  l.covariates_used, MIN(m.model_hash) AS model_spec_hash,
  CAST(NULL AS STRING) AS borrowed_from_run_id, 0 AS n_borrowed,
  MIN(m.compute_engine) AS compute_engine, COUNT(*) AS n_cells,
  COUNTIF(m.cell_status = 'error') AS n_errors, COUNT(m.fallback_model) AS n_fallbacks,
  COUNT(*) - COUNT(m.model_artifact) AS n_no_artifact,
  1 - COUNT(m.model_artifact) / COUNT(*) AS no_artifact_rate,
  APPROX_QUANTILES(m.fit_seconds, 2)[ORDINAL(2)] AS median_fit_seconds,
  AVG(m.wape) AS mean_wape, AVG(m.mae) AS mean_mae, l.pooled_wape,
  AVG(m.staleness_gap) AS mean_staleness_gap,
  STRING_AGG(DISTINCT m.backtest_refit, ',' ORDER BY m.backtest_refit) AS refit_modes
FROM ${forecast_metadata} AS m
JOIN ${v_published_runs} AS r ON r.run_id = m.run_id
JOIN ${run_leaderboard} AS l ON l.run_id = m.run_id AND l.model_type = m.model_type
WHERE m.fold_id IS NULL
GROUP BY
  m.run_id, m.model_type, m.ensemble_id, l.model_rank, l.decision_metric, l.score, l.pooled_wape,
  l.gain_over_naive, l.base_model, l.training_mode, l.covariates_used

-- view v_backtest_coverage
SELECT
  m.run_id, m.model_type, m.ensemble_id, m.backtest_status, m.n_folds_achieved, m.backtest_refit,
  COUNT(*) AS n_series, AVG(m.staleness_gap) AS mean_staleness_gap,
  COUNT(*) / SUM(COUNT(*)) OVER (PARTITION BY m.run_id, m.model_type, m.ensemble_id) AS series_share
FROM ${forecast_metadata} AS m
JOIN ${v_published_runs} AS r ON r.run_id = m.run_id
WHERE m.fold_id IS NULL
GROUP BY
  m.run_id, m.model_type, m.ensemble_id, m.backtest_status, m.n_folds_achieved, m.backtest_refit

-- view v_model_leaderboard_comparable
-- The newest fold, on the series and times that every model of the run has.
WITH newest AS (
  SELECT o.*
  FROM ${backtest_oof} AS o
  JOIN ${v_published_runs} AS r ON r.run_id = o.run_id
  WHERE o.y_true IS NOT NULL
  QUALIFY o.fold_id = MAX(o.fold_id) OVER (PARTITION BY o.run_id)
), scored_models AS (
  SELECT run_id, COUNT(DISTINCT model_type) AS n FROM newest GROUP BY run_id
), shared AS (
  SELECT o.*
  FROM newest AS o
  JOIN scored_models AS s ON s.run_id = o.run_id
  WHERE TRUE
  QUALIFY s.n = COUNT(*) OVER (PARTITION BY o.run_id, o.ts_id, o.forecast_time)
)
SELECT
  o.run_id, o.model_type, o.ensemble_id, o.fold_id AS holdout_fold_id,
  COUNT(DISTINCT o.ts_id) AS n_series, COUNT(*) AS n_points,
  SUM(ABS(o.yhat - o.y_true)) / NULLIF(SUM(ABS(o.y_true)), 0) AS pooled_wape,
  AVG(ABS(o.yhat - o.y_true)) AS pooled_mae,
  MIN(o.forecast_date) AS first_forecast_date, MAX(o.forecast_date) AS last_forecast_date,
  MIN(l.refit_modes) AS refit_modes
FROM shared AS o
JOIN ${v_model_leaderboard} AS l ON l.run_id = o.run_id AND l.model_type = o.model_type
GROUP BY o.run_id, o.model_type, o.ensemble_id, o.fold_id

-- view v_forecast_accuracy
-- Each run's forecasts against the actuals that the backtests of its name's later runs hold.
WITH actuals AS (
  SELECT r.run_name, o.ts_id, o.forecast_time, o.y_true
  FROM ${backtest_oof} AS o
  JOIN ${v_published_runs} AS r ON r.run_id = o.run_id
  WHERE o.y_true IS NOT NULL AND r.is_eligible
  QUALIFY ROW_NUMBER() OVER (
    PARTITION BY r.run_name, o.ts_id, o.forecast_time
    ORDER BY r.served_from DESC, r.created_at DESC, r.run_id) = 1
)
SELECT
  r.run_name, p.run_id, p.model_type, COUNT(DISTINCT p.ts_id) AS n_series, COUNT(*) AS n_points,
  SUM(ABS(p.yhat - a.y_true)) / NULLIF(SUM(ABS(a.y_true)), 0) AS pooled_wape,
  AVG(ABS(p.yhat - a.y_true)) AS pooled_mae, AVG(p.yhat - a.y_true) AS bias,
  COUNTIF(a.y_true BETWEEN p.yhat_lower AND p.yhat_upper) / COUNT(*) AS coverage,
  MIN(p.forecast_date) AS first_forecast_date, MAX(p.forecast_date) AS last_forecast_date
FROM ${forecast_predictions} AS p
JOIN ${v_published_runs} AS r ON r.run_id = p.run_id
JOIN actuals AS a
  ON a.run_name = r.run_name AND a.ts_id = p.ts_id AND a.forecast_time = p.forecast_time
GROUP BY r.run_name, p.run_id, p.model_type

-- view v_hierarchy_leaderboard
SELECT
  s.run_id, s.level_index, s.hierarchy_level, s.model_type, l.base_model, l.reconciliation,
  l.model_rank, l.decision_metric, s.score, s.n_scored, s.pooled_wape, s.mean_mase_seasonal,
  s.mean_coverage, s.gain_over_naive
FROM ${run_level_scores} AS s
JOIN ${v_published_runs} AS r ON r.run_id = s.run_id
JOIN ${run_leaderboard} AS l ON l.run_id = s.run_id AND l.model_type = s.model_type
