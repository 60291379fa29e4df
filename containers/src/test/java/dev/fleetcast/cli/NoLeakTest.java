package dev.fleetcast.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetcast.engine.Json;
import dev.fleetcast.engine.config.EnsembleConfig;
import dev.fleetcast.models.FleetForecaster;
import dev.fleetcast.models.catalog.Models;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.ToIntFunction;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Nothing that happened after a fold's cutoff changes that fold's published backtest rows. */
class NoLeakTest {
  private static final int DAYS = 84;
  private static final int NEWEST = 2;
  private static final Map<String, Integer> ENDS = Map.of("early", 70, "later", 80, "old", 52);

  /** Series that start and end at different times, one of them with holes. */
  private static final Shop RAGGED =
      new Shop()
          .addFleet(2, DAYS)
          .add("early", "a", 50, 0, 70)
          .add("later", "b", 9, 11, 80)
          .add("old", "a", 70, 0, 52)
          .add("young", "a", 60, 48, DAYS)
          .add("youngest", "b", 30, 54, DAYS)
          .changed(
              row ->
                  row.id().equals("s100") && row.day() % 10 == 9
                      ? row.with(Double.NaN, row.heat())
                      : row);

  @TempDir Path folder;
  private int runs;

  @Test
  void everyModelIgnoresItsOwnFuture() {
    assertOwnFutureIgnored(1, "boxcox", "winsorize", "expanding");
  }

  @Test
  void globalModelsAndBorrowersIgnoreEverySeriesFuture() {
    assertEveryFutureIgnored(1, "expanding", "boxcox");
  }

  @Test
  @Tag("slow")
  void theOtherSchemesLeakNothingEither() {
    assertOwnFutureIgnored(0, "log1p", "flag", "sliding");
    assertEveryFutureIgnored(1, "expanding_frozen", "none");
    assertEveryFutureIgnored(0, "sliding", "none");
  }

  private void assertOwnFutureIgnored(int fold, String transform, String outliers, String scheme) {
    List<String> settings = new ArrayList<>(lineup(false));
    settings.addAll(
        List.of(
            "features.transform=" + transform,
            "features.outlier_policy=" + outliers,
            "backtest.scheme=" + scheme,
            "features.level_shift=true"));
    assertUnmoved(
        "fold_id <= " + fold,
        id -> ENDS.getOrDefault(id, DAYS) - (3 - fold) * Shop.HORIZON,
        settings);
  }

  private void assertEveryFutureIgnored(int fold, String scheme, String transform) {
    List<String> settings = new ArrayList<>(lineup(true));
    settings.addAll(
        List.of(
            "backtest.scheme=" + scheme,
            "features.transform=" + transform,
            "backtest.min_train=8",
            "features.supersession_map={\"young\": \"old\"}",
            "features.cold_start_periods=40"));
    if (scheme.equals("sliding")) {
      settings.add("backtest.window=30");
    }
    assertUnmoved("fold_id <= " + fold, id -> DAYS - (3 - fold) * Shop.HORIZON, settings);
  }

  /** The folds overlap, so the earlier ones reach into the newest one's days. */
  @ParameterizedTest
  @ValueSource(strings = {"fleetwide", "per_series"})
  void tuningNeverSeesTheNewestFold(String granularity) {
    boolean global = granularity.equals("fleetwide");
    assertUnmoved(
        "fold_id = " + NEWEST,
        id -> (global ? DAYS : ENDS.getOrDefault(id, DAYS)) - Shop.HORIZON,
        List.of(
            Shop.models(List.of("naive_moving_average", "regression_lags")),
            "model_params.regression_lags.training_mode=" + (global ? "global" : "local"),
            "backtest.step=2",
            "hpo={\"enabled\": true, \"n_trials\": 8, \"granularity\": \"" + granularity + "\"}"));
  }

  /** Seen after the cutoff, the same day's target or the next's would leave almost no error. */
  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void aPastCovariateThatCopiesTheTargetDoesNotFlatterTheScore(int daysAhead) {
    double[] sales = new SplittableRandom(3).doubles(210, 50, 150).toArray();
    Shop noise =
        new Shop()
            .addFleet(2, 200)
            .changed(
                row ->
                    Double.isNaN(row.sales())
                        ? row
                        : row.with(
                            sales[row.day()], sales[row.day() + daysAhead] + row.heat() / 100));
    Workspace work = new Workspace(folder);
    noise
        .run(
            work,
            Shop.models(List.of("regression_lags", "regression_lags@global", "sarimax")),
            "model_params.regression_lags@global.training_mode=global",
            "features.past_covariates=heat",
            "features.exog_lags={\"heat\": [1, 7]}")
        .succeeded();
    assertThat(work.query("SELECT covariates_used, pooled_wape > 0.12 FROM run_leaderboard"))
        .containsOnly("[\"heat\"] true")
        .hasSize(3);
  }

  /** Every registered model with few trees: as it comes, or those that can learn from the fleet. */
  private static List<String> lineup(boolean global) {
    List<String> names = new ArrayList<>();
    List<String> settings = new ArrayList<>();
    for (Models.Entry model : Workspace.runnableModels()) {
      String prefix = "model_params." + model.name() + ".";
      JsonNode defaults = Json.MAPPER.valueToTree(model.defaults());
      if (defaults.has("n_estimators")) {
        settings.add(prefix + "n_estimators=8");
      }
      if (global && model.defaults() instanceof FleetForecaster) {
        settings.add(prefix + "training_mode=global");
      }
      names.add(model.name());
    }
    settings.add(Shop.models(names));
    settings.add("ensemble.enabled=true");
    List<EnsembleConfig.Strategy> strategies =
        new ArrayList<>(List.of(EnsembleConfig.Strategy.values()));
    if (!names.contains("xgboost")) {
      strategies.remove(EnsembleConfig.Strategy.XGB);
    }
    settings.add("ensemble.strategies=" + Json.MAPPER.writeValueAsString(strategies));
    return settings;
  }

  /**
   * Runs the panel as it is, and with other sales and weather from each series' first hidden day.
   *
   * @param folds picks the rows that must not move
   */
  private void assertUnmoved(
      String folds, ToIntFunction<String> firstHidden, List<String> settings) {
    SplittableRandom random = new SplittableRandom(settings.hashCode());
    Shop changed =
        RAGGED.changed(
            row ->
                row.day() < firstHidden.applyAsInt(row.id())
                    ? row
                    : row.with(
                        row.sales() * random.nextDouble(-1, 9),
                        row.heat() + random.nextDouble(99)));
    Workspace before = run(RAGGED, settings);
    Workspace after = run(changed, settings);
    String rows =
        "SELECT concat_ws(' ', model_type, ts_id, fold_id, forecast_date, yhat, yhat_raw, yhat_adjusted, yhat_lower, yhat_upper)"
            + " FROM backtest_oof WHERE "
            + folds
            + " ORDER BY 1";
    List<String> expected = before.query(rows);
    assertThat(expected).hasSizeGreaterThan(8 * Shop.HORIZON);
    assertThat(after.query(rows)).isEqualTo(expected);
    String tuned =
        "SELECT DISTINCT model_type, ts_id, hpo_params FROM forecast_metadata ORDER BY ALL";
    assertThat(after.query(tuned)).isEqualTo(before.query(tuned));
    assertThat(after.forecasts()).isNotEqualTo(before.forecasts());
    assertThat(
            before.query(
                "SELECT model_type FROM forecast_metadata GROUP BY 1 HAVING min(n_fold_fallbacks) > 0"))
        .as("models that only ever fell back, and so were not tested")
        .isEmpty();
  }

  private Workspace run(Shop shop, List<String> settings) {
    Workspace work = new Workspace(folder.resolve("run" + runs++));
    // Only a lag below the horizon could reach past a cutoff.
    String[] covariates = Shop.and(Shop.COVARIATES, "features.exog_lags.heat=[1, 7]");
    shop.run(work, Shop.and(covariates, settings.toArray(String[]::new))).succeeded();
    return work;
  }
}
