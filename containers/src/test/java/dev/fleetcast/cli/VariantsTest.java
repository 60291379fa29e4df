package dev.fleetcast.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetcast.engine.Json;
import dev.fleetcast.engine.config.ConfigSource;
import dev.fleetcast.engine.config.RunConfig;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One model under several settings, which covariates each sees, and what explains its forecast. */
class VariantsTest {
  private static final String USED =
      "SELECT model_type, base_model, training_mode, covariates_used FROM run_leaderboard ORDER BY 1";

  private final Shop shop = new Shop().addFleet(4, 100);
  @TempDir Path folder;

  @Test
  void aVariantInheritsItsModelsParametersAndOverridesSome() {
    Workspace work = new Workspace(folder);
    shop.run(
            work,
            Shop.and(
                Shop.COVARIATES,
                Shop.models(List.of("regression_lags@fleet", "regression_lags@promo")),
                "model_params.regression_lags={\"lags\": [1, 7], \"past_covariates\": []}",
                "model_params.regression_lags@fleet={\"training_mode\": \"global\", \"past_covariates\": [\"heat\"]}"))
        .succeeded();
    assertThat(work.query(USED))
        .containsExactly(
            "regression_lags@fleet regression_lags global [\"promo\",\"heat\",\"brand\"]",
            "regression_lags@promo regression_lags local [\"promo\"]");
    assertThat(work.query("SELECT DISTINCT best_params ->> 'lags' FROM forecast_metadata"))
        .containsExactly("[1, 7]");
  }

  @Test
  void eachModelThatUsesCovariatesGetsABaselineWithItsOwnParameters() {
    Workspace work = new Workspace(folder);
    String[] settings = {
      Shop.models(List.of("theta", "regression_lags", "regression_lags@fleet")),
      "model_params.regression_lags@fleet.training_mode=global",
      "features.future_covariates=promo",
      "features.include_univariate_baselines=true"
    };
    shop.run(work, settings).succeeded();
    assertThat(work.query(USED))
        .containsExactly(
            "regression_lags regression_lags local [\"promo\"]",
            "regression_lags@fleet regression_lags global [\"promo\"]",
            "regression_lags@fleet-univariate regression_lags global NULL",
            "regression_lags@univariate regression_lags local NULL",
            "theta theta local NULL");
    assertThat(work.query("SELECT model_type FROM run_leaderboard WHERE model_rank <= 2"))
        .noneMatch(model -> model.endsWith("univariate"));
  }

  /** A job's spec carries the resolved config, which every task resolves again. */
  @Test
  void resolvingTwiceAddsNoFurtherBaseline() {
    RunConfig once =
        ConfigSource.empty()
            .set("data.source_table=/panel.csv")
            .set(Shop.models(List.of("sarimax", "prophet@" + "x".repeat(40))))
            .set("features.exog=promo")
            .set("features.include_univariate_baselines=true")
            .resolve();
    assertThat(once.models()).hasSize(4);
    assertThat(ConfigSource.parse(Json.MAPPER.writeValueAsString(once)).resolve()).isEqualTo(once);
  }

  @Test
  void withNoCovariatesABaselineWouldOnlyRepeatItsModel() {
    assertThat(
            ConfigSource.empty()
                .set("data.source_table=/panel.csv")
                .set("models=regression_lags")
                .set("features.include_univariate_baselines=true")
                .resolve()
                .models())
        .containsExactly("regression_lags");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "models=theta| theta cannot use the future covariates [promo]",
        "models=regression_lags| regression_lags cannot use the static covariates [brand]",
        "models=theta@| not a variant's name",
        "model_params.auto.future_covariates=price| which features.future_covariates does not"
      })
  void refusesACovariateThatWouldBeIgnoredWhenAskedTo(String setting, String reason) {
    Workspace.Result result =
        shop.run(
            new Workspace(folder),
            Shop.and(Shop.COVARIATES, "features.on_unsupported_covariates=error", setting));
    assertThat(result.exit()).isEqualTo(2);
    assertThat(result.err()).contains(reason);
  }

  @Test
  void aModelThatDeclinesItsCovariatesIsNoError() {
    String[] declined = {
      "features.on_unsupported_covariates=error",
      "models=theta",
      "model_params.theta.use_covariates=false"
    };
    shop.run(new Workspace(folder), Shop.and(Shop.COVARIATES, declined)).succeeded();
  }

  @ParameterizedTest
  @ValueSource(strings = {"boxcox", "log1p"})
  void explanationsSumToThePublishedForecastUnderATransformAndAFloor(String transform) {
    Workspace work = new Workspace(folder);
    shop.changed(
            row ->
                row.day() == 102
                    ? new Shop.Row(row.id(), 102, row.sales(), 1, row.heat(), row.brand())
                    : row)
        .run(
            work,
            Shop.models(List.of("regression_lags", "regression_lags@fleet", "sarimax", "prophet")),
            "model_params.regression_lags@fleet.training_mode=global",
            "features.future_covariates=promo",
            "features.transform=" + transform,
            "output.explanations=true",
            "output.floor=25")
        .succeeded();
    assertThat(
            work.query(
                """
                SELECT count(*), max(abs(yhat - total)) < 1e-9, count(*) FILTER (yhat_raw < 25 AND yhat >= 25) > 0,
                  min(promo / yhat_raw) FILTER (forecast_date = DATE '2024-04-12') > 0.2
                FROM (SELECT *, CAST(explanations ->> '$.attributions.promo' AS DOUBLE) AS promo,
                  CAST(explanations ->> 'baseline_score' AS DOUBLE)
                    + coalesce(list_sum(CAST(explanations ->> '$.attributions.*' AS DOUBLE[])), 0) AS total
                  FROM forecast_predictions WHERE explanations IS NOT NULL)
                """))
        .containsExactly(4 * 4 * Shop.HORIZON + " true true true");
  }
}
