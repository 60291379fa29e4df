package dev.fleetcast.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HierarchyTest {
  private static final String CROSSED =
      "--set=hierarchy={\"enabled\": true, \"levels\": [[\"region\"], [\"kind\"], [\"region\", \"kind\"]]}";
  private static final String ALL_METHODS =
      "--set=hierarchy.reconciliation_methods=[\"bottom_up\", \"top_down\", \"middle_out\", \"ols\", \"wls_struct\", \"wls_var\", \"mint_shrink\", \"mint_nonneg\"]";

  /** The reconciled rows of the future, as fold -1, and of the backtests. */
  private static final String RECONCILED =
      """
      (SELECT * FROM (
        SELECT ts_id, model_type, -1 AS fold_id, forecast_date, yhat, yhat_lower, yhat_upper, NULL AS y_true
        FROM forecast_predictions
        UNION ALL SELECT ts_id, model_type, fold_id, forecast_date, yhat, yhat_lower, yhat_upper, y_true
        FROM backtest_oof)
      WHERE model_type IN (SELECT model_type FROM run_leaderboard WHERE reconciliation IS NOT NULL))
      """;

  private Workspace here;

  @BeforeEach
  void open(@TempDir Path folder) {
    here = new Workspace(folder);
  }

  /** An id is REGION_KIND_NAME. */
  private static List<String> leaf(String id, int from, int to, IntFunction<Object> value) {
    String[] parts = id.split("_", -1);
    List<String> rows = new ArrayList<>(Workspace.monthly(id, to, value).subList(from, to));
    rows.replaceAll(row -> row + "," + parts[0] + "," + parts[1]);
    return rows;
  }

  /** Late starts, ends, gaps and small counts, with a shock that all share. */
  private static List<String> ragged() {
    Random random = new Random(8);
    double[] shocks = random.doubles(48, 0.8, 1.2).toArray();
    List<String> rows = new ArrayList<>();
    for (int i = 0; i < 18; i++) {
      double level = i % 3 == 0 ? 0.7 : 3.0 * i;
      rows.addAll(
          leaf(
              "r" + i % 2 + "_k" + i % 3 + "_" + i,
              i == 4 ? 20 : i == 5 ? 44 : 0,
              i == 7 ? 39 : i == 8 ? 47 : 48,
              t ->
                  t == 40 && random.nextInt(8) == 0
                      ? null
                      : Math.round(level * shocks[t] * random.nextDouble(0.5, 1.5))));
    }
    rows.addAll(leaf("gone_k0_x", 0, 30, t -> 5));
    return rows;
  }

  private Object[] arguments(List<String> rows, Object... more) {
    Path panel =
        here.write("panel.csv", "ts_id,ds,y,region,kind\n" + String.join("\n", rows) + "\n");
    return Stream.concat(Stream.of("--source", panel, CROSSED), Stream.of(more)).toArray();
  }

  private Workspace.Result run(List<String> rows, Object... more) {
    return here.command("run", arguments(rows, more));
  }

  /** Every leaf's parents have a row for each of its own, and it holds their leaves' sum. */
  private void assertAddsUp(String rows, String column) {
    assertThat(
            here.query(
                """
                WITH r AS %s, leaves AS (
                  SELECT *, 'region=' || split_part(ts_id, '_', 1) AS a, 'kind=' || split_part(ts_id, '_', 2) AS b
                  FROM r WHERE ts_id NOT LIKE '%%=%%' AND ts_id != '__total__'
                ), sums AS (
                  SELECT parent AS ts_id, model_type, fold_id, forecast_date, sum(%2$s) AS total, count(*) = count(%2$s) AS known
                  FROM (SELECT *, unnest(['__total__', a, b, a || '/' || b]) AS parent FROM leaves) GROUP BY ALL)
                SELECT count(*) > 0, count(*) FILTER (
                  known IS NULL OR yhat IS NULL OR NOT isfinite(yhat) OR NOT yhat BETWEEN yhat_lower AND yhat_upper
                  OR known AND abs(total - %2$s) > 1e-9 * (1 + abs(total)))
                FROM sums FULL JOIN (FROM r WHERE ts_id LIKE '%%=%%' OR ts_id = '__total__')
                USING (ts_id, model_type, fold_id, forecast_date)
                """
                    .formatted(rows, column)))
        .containsExactly("true 0");
  }

  @Test
  void aRaggedPanelAddsUpByEveryMethodAndIsServedSo() {
    String summary =
        run(
                ragged(),
                ALL_METHODS,
                "--horizon=6",
                "--models=theta,naive_mean",
                "--set=ensemble.enabled=true",
                "--set=data.inactive_after=6")
            .succeeded()
            .out();
    assertAddsUp(RECONCILED, "yhat");
    assertAddsUp(RECONCILED, "y_true");
    assertAddsUp("(SELECT *, -1 AS fold_id FROM v_forecast)", "yhat");
    assertThat(summary)
        .contains(
            "COMPLETED: 17 of 19 series", "Inactive series: 2,", "which adds up", "region/kind")
        .contains("1 series, such as \"r0_k2_8\", stop before the panel's end");
    assertThat(
            here.query(
                "SELECT count(DISTINCT model_type), min(forecast_date), count(*) FROM v_forecast"))
        .containsExactly("1 2024-01-01 " + (17 + 1 + 2 + 3 + 6) * 6);
    assertThat(here.query("SELECT count(*), count(DISTINCT model_type) FROM forecast_metadata"))
        .containsExactly((19 + 1 + 3 + 3 + 7) * 27 + " 27");
    assertThat(
            here.query(
                "SELECT hierarchy_level, n_scored, base_model FROM v_hierarchy_leaderboard WHERE model_type = 'theta_ols' ORDER BY level_index"))
        .containsExactly(
            "__total__ 1 theta",
            "region 2 theta",
            "kind 3 theta",
            "region/kind 6 theta",
            "__leaf__ 15 theta");
  }

  @ParameterizedTest
  @ValueSource(strings = {"round", "cumulative_round", "ceil"})
  void floorsCapsAndRoundingKeepTheSums(String rounding) {
    run(
            ragged(),
            ALL_METHODS,
            "--horizon=6",
            "--models=naive_drift",
            "--set=output={\"floor\": 0.5, \"cap\": 30.5, \"integer_rounding\": \""
                + rounding
                + "\"}")
        .succeeded();
    assertAddsUp(RECONCILED, "yhat");
    assertThat(
            here.query(
                "SELECT min(yhat_lower), max(yhat_upper) FILTER (ts_id LIKE 'r_\\_%' ESCAPE '\\'), max(yhat) > 200, max(yhat % 1) FROM "
                    + RECONCILED))
        .containsExactly("1.0 30.0 true 0.0");
  }

  @Test
  void roundingDoesNotLoseSmallForecasts() {
    List<String> rows = new ArrayList<>();
    for (int i = 0; i < 40; i++) {
      int own = i;
      rows.addAll(leaf("r" + i % 2 + "_k_" + i, 0, 24, t -> (t + own) % 4 == 0 ? 1 : 0));
    }
    run(
            rows,
            "--horizon=2",
            "--models=naive_mean",
            "--set=output.integer_rounding=round",
            "--set=backtest.enabled=false")
        .succeeded();
    assertAddsUp(RECONCILED, "yhat");
    assertThat(here.query("SELECT DISTINCT yhat FROM " + RECONCILED + " WHERE ts_id = '__total__'"))
        .containsExactly("10.0");
  }

  @Test
  void fallingDemandStaysAboveZeroAndAddsUp() {
    List<String> rows = leaf("r_k_falling", 0, 12, t -> 60 - 5 * t);
    rows.addAll(leaf("r_k_steady", 0, 12, t -> 20 + t % 2));
    run(
            rows,
            ALL_METHODS,
            "--horizon=12",
            "--models=naive_drift",
            "--set=backtest.horizon=2",
            "--set=output.quantiles=[0.01]")
        .succeeded();
    assertAddsUp(RECONCILED, "yhat");
    assertThat(here.query("SELECT min(yhat_lower) FROM " + RECONCILED)).containsExactly("0.0");
    assertThat(
            here.query(
                "SELECT min(CAST(json_extract(quantiles, '/0.01') AS DOUBLE)) FROM forecast_predictions"))
        .containsExactly("0.0");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void zerosBreakNoMethod(int scale) {
    List<String> rows = leaf("r_k_zero", 0, 48, t -> 0);
    rows.addAll(leaf("r_k_flat", 0, 48, t -> t == 10 ? 0 : 7 * scale));
    rows.addAll(leaf("r_k_busy", 0, 48, t -> t == 10 ? 0 : (20 + t * t % 11) * scale));
    String summary =
        run(rows, ALL_METHODS, "--horizon=6", "--models=theta,naive_seasonal").succeeded().out();
    assertAddsUp(RECONCILED, "yhat");
    assertThat(summary).doesNotContain("stopped short");
    assertThat(
            here.query(
                "SELECT count(*), max(yhat) < 0.01 FROM "
                    + RECONCILED
                    + " WHERE ts_id = 'r_k_zero' AND fold_id = -1 AND model_type SIMILAR TO '.*(_up|_down|_out|_var|_mint_.*)'"))
        .containsExactly(2 * 6 * 6 + " true");
  }

  @Test
  void aSeriesThatEndsLeavesItsSums() {
    List<String> rows = leaf("r_k_stays", 0, 36, t -> 10);
    rows.addAll(leaf("r_k_ends", 0, 36, t -> 30));
    rows.addAll(leaf("r_k_broken", 0, 36, t -> 1_000));
    rows.addAll(leaf("r_k_broken", 0, 1, t -> 1_000));
    rows.replaceAll(row -> row + (row.contains("ends") ? ",2022-12-15" : ","));
    Path panel =
        here.write("ends.csv", "ts_id,ds,y,region,kind,until\n" + String.join("\n", rows) + "\n");
    String summary =
        here.command(
                "run",
                "--source",
                panel,
                CROSSED,
                ALL_METHODS,
                "--horizon=3",
                "--models=naive_mean",
                "--set=data.end_col=until",
                "--set=max_failed_share=0.5")
            .succeeded()
            .out();
    assertThat(summary).contains("PARTIAL", "without the series that got no forecast");
    assertThat(
            here.query("SELECT DISTINCT round(yhat, 9), coalesce(y_true, 10) FROM " + RECONCILED))
        .containsExactly("10.0 10.0");
    assertThat(
            here.query(
                "SELECT DISTINCT y_true FROM backtest_oof WHERE ts_id = '__total__' AND model_type = 'naive_mean'"))
        .containsExactly("40.0");
  }

  @Test
  void sumsFollowTheirLeavesCovariatesAndNewProductsJoinThem() {
    List<String> rows = new ArrayList<>();
    for (int i = 0; i < 5; i++) {
      for (int t = i < 4 ? 0 : 60; t < 63; t++) {
        int promotion = t == 61 || (t < 60 && t * t % 7 < 2) ? 1 : 0;
        String region = i < 4 ? "r" + i % 2 : "new";
        rows.add(
            String.join(
                ",",
                region + "_k_" + i,
                LocalDate.of(2020, 1, 1).plusMonths(t).toString(),
                t < 60 ? "" + (10 + 20 * promotion + (t + i) % 3 * 0.1) : "",
                region,
                "k",
                "" + promotion));
      }
    }
    Path panel =
        here.write("promo.csv", "ts_id,ds,y,region,kind,promo\n" + String.join("\n", rows) + "\n");
    here.command(
            "run",
            "--source",
            panel,
            CROSSED,
            ALL_METHODS,
            "--horizon=3",
            "--models=sarimax",
            "--set=features={\"future_covariates\": [\"promo\"], \"static_covariates\": [\"kind\"]}")
        .succeeded();
    assertAddsUp(RECONCILED, "yhat");
    assertThat(
            here.query(
                "SELECT round(yhat, -1) FROM forecast_predictions WHERE ts_id = '__total__' AND model_type = 'sarimax' ORDER BY forecast_date"))
        .containsExactly("40.0", "120.0", "40.0");
    assertThat(
            here.query("SELECT count(*), min(yhat) > 5 FROM v_forecast WHERE ts_id = 'region=new'"))
        .containsExactly("3 true");
    assertThat(
            here.query(
                "SELECT count(*) FROM forecast_metadata WHERE covariates_used LIKE '%region%'"))
        .containsExactly("0");
  }

  private List<String> digest(String rows) {
    return here.query(
        "SELECT count(*), md5(string_agg(CAST(t AS VARCHAR), '' ORDER BY t)) FROM "
            + rows
            + " AS t");
  }

  @Test
  void aFoldSeesNothingAfterItsCutoff() {
    // The folds overlap, so the older ones have errors from after the newest cutoff.
    Object[] settings = {
      ALL_METHODS, "--horizon=6", "--models=theta", "--set=backtest={\"n_folds\": 5, \"step\": 2}"
    };
    String folds = "(SELECT * EXCLUDE (y_true) FROM " + RECONCILED + " WHERE fold_id >= 0)";
    run(ragged(), settings).succeeded();
    List<String> before = digest(folds);
    List<String> changed = new ArrayList<>(ragged());
    changed.replaceAll(row -> row.replaceAll("(2023-(0[7-9]|1.)-01,\\d+)", "$1" + "0"));
    assertThat(changed).isNotEqualTo(ragged());
    here = new Workspace(here.folder.resolve("other"));
    run(changed, settings).succeeded();
    assertThat(digest(folds)).isEqualTo(before);
  }

  @Test
  void theNumbersDoNotDependOnWorkersThreadsOrRowOrder() {
    List<String> rows = ragged();
    Random random = new Random(3);
    for (int i = 0; i < 30; i++) {
      rows.addAll(
          leaf("r" + i % 4 + "_k" + i % 3 + "_more" + i, i, 48, t -> 9 * random.nextDouble()));
    }
    Object[] alone =
        arguments(rows, ALL_METHODS, "--horizon=12", "--models=auto,theta", "--threads=1");
    here.command("run", alone).succeeded();
    List<String> expected = digest(RECONCILED);
    here = new Workspace(here.folder.resolve("fleet"));
    Collections.shuffle(rows, random);
    for (int rank : new int[] {2, 1, 0}) {
      here.command(
              "run",
              arguments(
                  rows,
                  ALL_METHODS,
                  "--horizon=12",
                  "--models=auto,theta",
                  "--threads=3",
                  "--world-size=3",
                  "--rank=" + rank))
          .succeeded();
    }
    assertThat(here.query("SELECT count(DISTINCT worker_id) FROM forecast_metadata"))
        .containsExactly("4");
    assertThat(digest(RECONCILED)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "hierarchy.levels=[] | hierarchy.levels is empty",
        "hierarchy.levels=[[]] | one column or more",
        "hierarchy.levels=[[\"a\", \"b\"], [\"b\", \"a\"]] | twice",
        "hierarchy.levels=[[\"y\"]] | one value a series",
        "hierarchy.levels=[[\"county\"]] | Name the right one in hierarchy.levels",
        "hierarchy.reconciliation_methods=[] | reconciliation_methods is empty",
        "hierarchy.reconciliation_methods=[\"mint\"] | mint_shrink",
        "hierarchy.middle_level=[\"county\"] | not in hierarchy.levels",
        "data.forecast_origin=series_end | from the panel's end",
        "output.target_quantile=0.9 | quantiles do not add up",
        "models=[\"theta@a\", \"theta@a_bottom_up\"] | another tag",
        "models=[\"timesfm\"] | Remove timesfm"
      })
  void badSettingsAreRefused(String setting, String message) {
    Workspace.Result result = run(leaf("r_k_a", 0, 12, t -> t), "--set=" + setting);
    assertThat(result.exit()).isEqualTo(2);
    assertThat(result.err()).contains(message);
  }

  @Test
  void seriesThatMoveOrDoNotShareDatesAreRefused() {
    Workspace.Result moved = run(List.of("a,2024-01-01,1,north,k", "a,2024-01-02,1,south,k"));
    assertThat(moved.exit()).isEqualTo(2);
    assertThat(moved.err()).contains("\"region\" is in hierarchy.levels, but changes within");
    List<String> weeks =
        Workspace.rows("mondays", 20, LocalDate.of(2024, 1, 1)::plusWeeks, t -> t + ",r,k");
    weeks.addAll(
        Workspace.rows("fridays", 20, LocalDate.of(2024, 1, 5)::plusWeeks, t -> t + ",r,k"));
    Workspace.Result apart = run(weeks, "--horizon=2");
    assertThat(apart.exit()).isEqualTo(2);
    assertThat(apart.err()).contains("share their dates", "mondays");
  }
}
