package dev.fleetcast.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a search finds, and what is recorded of it. */
class TuningTest {
  private static final String[] TUNED = {
    Shop.models(List.of("naive_moving_average", "naive_mean")),
    "model_params.naive_moving_average.window=50",
    "hpo.enabled=true"
  };
  private static final String WINDOWS =
      "SELECT CAST(hpo_params ->> 'window' AS INT) FROM forecast_metadata WHERE model_type = 'naive_moving_average' ORDER BY ts_id";

  /** A steep trend is best followed by the last value, and a zigzag by a mean. */
  private static final Shop SHOP =
      new Shop()
          .add("trend", "a", 1, 0, 120)
          .add("zigzag", "a", 1, 0, 120)
          .changed(
              row ->
                  Double.isNaN(row.sales())
                      ? row
                      : row.with(
                          row.id().equals("trend") ? 100.0 * row.day() : 10 + row.day() % 2 * 10,
                          row.heat()));

  @TempDir Path folder;

  @Test
  void aVariantKeepsWhatSetsItApart() {
    Workspace work = new Workspace(folder);
    SHOP.run(
            work,
            "hpo.enabled=true",
            Shop.models(
                List.of(
                    "naive_moving_average",
                    "naive_moving_average@long",
                    "naive_moving_average@twin")),
            "model_params.naive_moving_average@twin.use_covariates=false",
            "model_params.naive_moving_average@long.window=30")
        .succeeded();

    assertThat(
            work.query("SELECT DISTINCT best_params->>'window' FROM forecast_metadata ORDER BY 1"))
        .containsExactly("1", "30");
  }

  @Test
  void aFleetSharesOneSettingAndIsScoredOnTheUnseenFoldAlone() {
    Workspace work = new Workspace(folder);
    assertThat(SHOP.run(work, TUNED).succeeded().out())
        .contains("the fold that tuning did not see");
    assertThat(work.query(WINDOWS)).containsExactly("1", "1");
    assertThat(
            work.query(
                "SELECT DISTINCT model_type, hpo_scoring, n_hpo_fits FROM forecast_metadata ORDER BY 1"))
        .containsExactly("naive_mean NULL NULL", "naive_moving_average held_out 80");
    assertThat(
            work.query(
                """
                SELECT abs(l.score - sum(abs(o.yhat - o.y_true)) / sum(o.y_true)) < 1e-9
                FROM run_leaderboard l JOIN backtest_oof o USING (model_type)
                WHERE o.fold_id = 2 GROUP BY l.model_type, l.score
                UNION ALL SELECT abs(m.mae - avg(abs(o.yhat - o.y_true))) < 1e-9
                FROM forecast_metadata m JOIN backtest_oof o USING (model_type, ts_id)
                WHERE o.fold_id = 2 GROUP BY m.model_type, m.ts_id, m.mae
                """))
        .containsOnly("true")
        .hasSize(6);
  }

  @Test
  void eachSeriesGetsItsOwnSettingEvenWithOneFold() {
    Workspace work = new Workspace(folder);
    SHOP.changed(row -> row)
        .add("tiny", "a", 1, 110, 120)
        .run(
            work,
            Shop.and(
                TUNED,
                "hpo.granularity=per_series",
                "hpo.engine=optuna",
                "backtest.n_folds=1",
                "backtest.decision_metric=rmse"))
        .succeeded();
    List<String> windows = work.query(WINDOWS);
    assertThat(windows.subList(0, 2)).containsExactly("NULL", "1");
    assertThat(Integer.parseInt(windows.get(2))).isGreaterThan(1);
    assertThat(
            work.query(
                "SELECT hpo_scoring, n_hpo_fits FROM forecast_metadata WHERE hpo_scoring IS NOT NULL ORDER BY ts_id"))
        .containsExactly("untuned 0", "held_out 20", "held_out 20");
  }

  @ParameterizedTest
  @CsvSource({
    "backtest.enabled=false, the backtest is off",
    "models=naive_mean, has a parameter to tune",
    "hpo.engine=grid, one of tpe",
    "hpo.n_trials=0, from 1 to",
    "'hpo={\"sample_n\": 5, \"sample_size\": 6}', they differ"
  })
  void refusesASearchThatCannotWork(String setting, String reason) {
    Workspace.Result result = SHOP.run(new Workspace(folder), Shop.and(TUNED, setting));
    assertThat(result.exit()).isEqualTo(2);
    assertThat(result.err()).contains(reason);
  }
}
