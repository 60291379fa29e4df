package dev.fleetcast.cli;

import static dev.fleetcast.cli.Workspace.daily;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the output settings and the registry's views do, through the command line. */
class OutputTest {
  private Workspace here;

  @BeforeEach
  void enter(@TempDir Path folder) {
    here = new Workspace(folder);
  }

  private Workspace.Result run(String header, List<String> rows, Object... more) {
    Path source = here.write("sales.csv", header + "\n" + String.join("\n", rows) + "\n");
    return here.command(
        "run",
        Stream.concat(
                Stream.of("--source", source, "--horizon", 3, "--models", "naive_drift"),
                Stream.of(more))
            .toArray());
  }

  @Test
  void limitsFromColumnsHoldUntilALaterRowChangesThem() {
    List<String> rows =
        daily(
            "capped",
            42,
            t -> t < 40 ? 10 * t + ",," + (t == 0 ? "250" : "") : ",," + (t == 41 ? "300" : ""));
    rows.addAll(daily("floored", 40, t -> 100 - t + ",70,"));
    rows.addAll(daily("free", 40, t -> t + ",,"));

    run(
            "ts_id,ds,y,least,most",
            rows,
            "--set",
            "output.floor_col=least",
            "--set",
            "output.cap_col=most")
        .succeeded();

    assertThat(here.forecasts())
        .extracting(point -> Math.rint(point.yhat()))
        .containsExactly(250.0, 300.0, 300.0, 70.0, 70.0, 70.0, 40.0, 41.0, 42.0);
    assertThat(
            here.query(
                "SELECT max(yhat_upper), round(max(yhat_raw)) FROM backtest_oof WHERE ts_id = 'capped'"))
        .containsExactly("250.0 390.0");
  }

  @Test
  void aFloorAboveItsCapIsNamed() {
    Workspace.Result result =
        run(
            "ts_id,ds,y,least,most",
            daily("a", 40, t -> "5," + t + ",30"),
            "--set",
            "output.floor_col=least",
            "--set",
            "output.cap_col=most");

    assertThat(result.exit()).isEqualTo(2);
    assertThat(result.err()).contains("floor and cap for 2024-02-01");
  }

  @Test
  void quantilesAndEnsemblesReachTheRegistry() {
    Random random = new Random(1);
    List<String> rows = daily("a", 60, t -> 50 + random.nextInt(9));

    Workspace.Result result =
        here.run(
                rows,
                "--horizon",
                3,
                "--models",
                "theta,naive_mean",
                "--set",
                "ensemble.enabled=true",
                "--set",
                "ensemble.strategy=mean",
                "--set",
                "output.quantiles=[0.1,0.99]",
                "--set",
                "output.model=ensemble_mean")
            .succeeded();

    assertThat(result.out()).contains("ensemble_mean", "vs naive");
    assertThat(here.query("SELECT DISTINCT model_type FROM v_forecast"))
        .containsExactly("ensemble_mean");
    assertThat(
            here.query(
                "SELECT count(*) FROM forecast_predictions WHERE ensemble_id IS NOT NULL"
                    + " AND (quantiles ->> '$.\"0.1\"')::DOUBLE = yhat_lower AND (quantiles ->> '$.\"0.99\"')::DOUBLE > yhat_upper"))
        .containsExactly("3");
  }

  @Test
  void theControlArmShowsWhatNeverRefreshingCosts() {
    here.run(
            daily("a", 60, t -> 10 * t),
            "--horizon",
            3,
            "--models",
            "naive_moving_average",
            "--set",
            "backtest.control_arm=true",
            "--set",
            "backtest.decision_metric=mae")
        .succeeded();

    assertThat(here.query("SELECT DISTINCT round(yhat_stale) FROM backtest_oof"))
        .containsExactly("470.0");
    assertThat(here.query("SELECT round(mean_staleness_gap) FROM v_model_leaderboard"))
        .containsExactly("30.0");
  }

  @Test
  void anEarlierRunIsScoredOnceItsActualsArrive() {
    run("ts_id,ds,y", daily("a", 40, t -> t)).succeeded();
    assertThat(here.query("SELECT * FROM v_forecast_accuracy")).isEmpty();

    run("ts_id,ds,y", daily("a", 42, t -> t < 40 ? t : t + 4)).succeeded();

    assertThat(
            here.query(
                "SELECT n_points, round(pooled_mae), round(bias), last_forecast_date FROM v_forecast_accuracy"))
        .containsExactly("2 4.0 -4.0 2024-02-11");
  }
}
