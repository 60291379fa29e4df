package dev.fleetcast.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Features that a demand planner turns on together. */
class PlannerTest {
  private static final int DAYS = 140;

  @TempDir private Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"winsorize", "interpolate", "stl_resid", "flag"})
  void anOutlierPolicyRemovesAGlitchAndKeepsThePromotions(String policy) {
    Workspace work = new Workspace(folder);
    new Shop()
        .add("a", "a", 100, 0, DAYS)
        .changed(row -> row.day() == 60 && !policy.equals("flag") ? row.with(1e5, row.heat()) : row)
        .changed(
            row ->
                row.day() == DAYS + 3
                    ? new Shop.Row(row.id(), row.day(), row.sales(), 1, row.heat(), row.brand())
                    : row)
        .run(
            work,
            "features.future_covariates=promo",
            "features.outlier_policy=" + policy,
            "backtest.enabled=false")
        .succeeded();

    List<Workspace.Point> points = work.forecasts();
    assertThat(points.get(2).yhat()).isCloseTo(100, withinPercentage(6));
    assertThat(points.get(3).yhat()).isCloseTo(150, withinPercentage(8));
  }

  @Test
  void aServiceLevelIsReportedAndDoesNotChangeTheScores() {
    Workspace work = new Workspace(folder);
    Shop shop = new Shop().addFleet(10, DAYS);
    shop.run(work, "models=theta").succeeded();

    String out = shop.run(work, "models=theta", "output.target_quantile=0.95").succeeded().out();

    assertThat(
            work.query(
                "SELECT count(*), count(DISTINCT score), count(DISTINCT gain_over_naive) FROM run_leaderboard"))
        .containsExactly("2 1 1");
    String met =
        work.query(
                "SELECT printf('%.4f', avg((y_true <= yhat)::INT)) AS met FROM backtest_oof GROUP BY run_id ORDER BY met DESC")
            .get(0);
    assertThat(out).contains("yhat is the 0.95").containsPattern("%\\s+" + met + "\\s+10\\s");
  }

  @Test
  void theSummarySaysWhyAModelFellBackEvenIfOnlyInItsScores() {
    String out =
        new Shop()
            .add("long", "a", 100, 0, 20)
            .run(new Workspace(folder), "models=holtwinters", "ensemble.top_k=2")
            .succeeded()
            .out();

    assertThat(out)
        .contains("holtwinters in its scores, 1 series, such as \"long\": holtwinters needs 14")
        .doesNotContain("holtwinters, 1 series")
        .contains("ensemble.enabled=true");
  }

  @Test
  void aRunWithNoScoresNamesTheTrainingLengthToo() {
    String out =
        new Shop()
            .addFleet(1, 40)
            .run(new Workspace(folder), "backtest.min_train=1300")
            .succeeded()
            .out();

    assertThat(out).contains("7 periods after 1,300 to train on", "backtest.min_train");
  }

  @Test
  void anEnsembleOfColdStartsIsMarkedAsOne() {
    Workspace work = new Workspace(folder);
    new Shop()
        .addFleet(2, 40)
        .add("new", "a", 100, 40, 40)
        .run(
            work,
            Shop.models(List.of("theta", "naive_mean")),
            "ensemble.enabled=true",
            "features.static_covariates=brand")
        .succeeded();

    assertThat(
            work.query(
                "SELECT ts_id, cold_start FROM forecast_metadata WHERE model_type = 'ensemble_median' AND cold_start_from IS NOT NULL"))
        .containsExactly("new peers");
  }
}
