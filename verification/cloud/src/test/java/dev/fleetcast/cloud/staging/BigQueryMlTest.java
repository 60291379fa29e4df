package dev.fleetcast.cloud.staging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.fleetcast.automl.Branch;
import dev.fleetcast.automl.BranchRun;
import dev.fleetcast.automl.Branches;
import dev.fleetcast.automl.staging.Cut;
import dev.fleetcast.automl.staging.Stage;
import dev.fleetcast.bigquery.Sql;
import dev.fleetcast.cloud.Command;
import dev.fleetcast.cloud.Panels;
import dev.fleetcast.cloud.TestCloud;
import dev.fleetcast.doubles.Call;
import dev.fleetcast.doubles.Fault;
import dev.fleetcast.doubles.Rows;
import dev.fleetcast.doubles.TableSpec;
import dev.fleetcast.engine.Backoff;
import dev.fleetcast.engine.InputException;
import dev.fleetcast.engine.branch.BranchForecast;
import dev.fleetcast.engine.branch.BranchReport;
import dev.fleetcast.engine.calendar.Times;
import dev.fleetcast.engine.config.RunConfig;
import dev.fleetcast.engine.config.TableName;
import dev.fleetcast.engine.plan.PanelSize;
import dev.fleetcast.engine.plan.Quote;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The double forecasts the line through a series' ends, plus each feature's value. */
class BigQueryMlTest {
  private static final String STAGING = "forecasts_staging";
  private static final int PERIODS = 12;
  private static final IntFunction<LocalDate> MONTH_ENDS = LocalDate.of(2023, 1, 31)::plusMonths;

  @RegisterExtension final TestCloud cloud = new TestCloud();
  @TempDir Path store;

  /** Ten times the period. One series ends two periods early, and one has only two values. */
  private void createSource(IntFunction<LocalDate> dates) {
    List<List<Object>> rows = new ArrayList<>();
    for (int period = 0; period < PERIODS + 2; period++) {
      LocalDate date = dates.apply(period);
      Integer y = period < PERIODS ? 10 * period : null;
      rows.add(Panels.row("whole", date, y, period / 100.0, "a"));
      rows.add(
          Panels.row("it's early", date, period < PERIODS - 2 ? y : null, period / 100.0, "b"));
      rows.add(Panels.row("short", date, period < PERIODS - 2 ? null : y, 0, "b"));
    }
    cloud.services.createTable(
        TableSpec.table(TestCloud.SOURCE, TestCloud.COLUMNS + ", price FLOAT64, brand STRING"),
        rows);
  }

  private RunConfig config(String model, String... settings) {
    Stream<String> usual =
        Stream.of(
            "models=[\"" + model + "\"]",
            "data.horizon=2",
            "data.forecast_origin=panel_end",
            "backtest.enabled=false");
    return cloud.config(Stream.concat(usual, Stream.of(settings)).toArray(String[]::new)).resolve();
  }

  private PreparedRun prepare(String model, String... settings) {
    RunConfig config = config(model, settings);
    return PreparedRun.of(cloud.clients(config.cloud()), config, store);
  }

  private static Branch branch(RunConfig config) {
    var model = config.cloudModels().entrySet().iterator().next();
    return Branches.of(model.getKey(), model.getValue());
  }

  private static BranchReport finish(BranchRun run) {
    Branch branch = branch(run.config());
    branch.check(run);
    branch.stage(run);
    branch.train(run);
    branch.predict(run);
    return branch.collect(run);
  }

  private static BranchForecast forecast(BranchRun run, String id, int fold) {
    return run.parts().read(run.manifest().chunks().get(0)).stream()
        .filter(each -> each.id().equals(id) && each.fold() == fold)
        .findFirst()
        .orElseThrow();
  }

  private List<String> statements(String containing) {
    return cloud.services.log().statements().stream()
        .map(statement -> statement.sql())
        .filter(sql -> sql.contains(containing))
        .toList();
  }

  @Test
  void xregForecastsEachFoldOnTheEnginesDatesAndSaysWhyASeriesIsLeftOut() {
    createSource(MONTH_ENDS);
    PreparedRun prepared =
        prepare(
            "arima_plus",
            "backtest.enabled=true",
            "backtest.n_folds=1",
            "backtest.gap=1",
            "backtest.min_train=4",
            "features.future_covariates=[\"price\"]",
            "features.static_covariates=[\"brand\"]",
            "features.transform=log1p",
            "cloud.kms_key=projects/p/locations/us-central1/keyRings/r/cryptoKeys/k");
    BranchRun run = prepared.branch();

    BranchReport report = finish(run);

    BranchForecast early = forecast(run, "it's early", BranchForecast.FUTURE);
    assertThat(early.times())
        .containsExactly(Times.of(MONTH_ENDS.apply(12)), Times.of(MONTH_ENDS.apply(13)));
    assertThat(early.mean()).containsExactly(new double[] {120.12, 130.13}, within(1e-9));
    assertThat(early.quantiles().get("0.9")[1] - early.mean()[1]).isCloseTo(8, within(1e-9));
    assertThat(early.explanation().attributions().get("price")).containsExactly(0.12, 0.13);
    assertThat(early.explanation().baseline())
        .containsExactly(new double[] {120, 130}, within(1e-9));
    assertThat(forecast(run, "whole", 0).mean())
        .containsExactly(new double[] {100.10, 110.11}, within(1e-9));
    assertThat(forecast(run, "short", BranchForecast.FUTURE).failure()).contains("too short");
    assertThat(report.trainings()).isEqualTo(2);
    assertThat(report.covariatesUsed()).containsExactly("price");
    assertThat(String.join("\n", prepared.notes())).contains("\"brand\"", "features.transform");
    assertThat(statements("CREATE "))
        .allSatisfy(sql -> assertThat(sql).contains("kms_key_name"))
        .filteredOn(sql -> sql.contains("CREATE TABLE"))
        .allSatisfy(sql -> assertThat(sql).contains("expiration_timestamp", "fleetcast-run-id"));
  }

  @Test
  void neitherATwinNorALostReplyNorAResumedRunTrainsTwice() {
    createSource(Panels.START::plusDays);
    BranchRun run =
        prepare(
                "arima_plus",
                "features.holidays=[\"DE-BY\"]",
                "model_params.arima_plus.non_seasonal_order=[1,1,0]",
                "model_params.arima_plus.include_drift=true")
            .branch();
    Branch branch = branch(run.config());
    cloud.services.faults().keepJobsRunning(1).next(4, Call.JOB_INSERT, Fault.LOST_REPLY);

    CompletableFuture<Void> twin = CompletableFuture.runAsync(() -> branch.train(run));
    branch.train(run);
    twin.join();
    cloud.services.faults().clear();
    branch.predict(run);
    branch.cleanUp(run, Branch.Keep.PAID_WORK);
    assertThat(cloud.services.tableNames(STAGING)).noneMatch(name -> name.endsWith("grid"));
    finish(run);

    assertThat(statements("CREATE MODEL")).singleElement().asString().contains("['DE']");
    assertThat(statements("ML.FORECAST")).hasSize(1);
    assertThat(forecast(run, "whole", BranchForecast.FUTURE).mean()).containsExactly(120, 130);
    branch.cleanUp(run, Branch.Keep.NOTHING);
    branch.cleanUp(run, Branch.Keep.NOTHING);
    assertThat(cloud.services.tableNames(STAGING)).isEmpty();
    assertThat(cloud.services.modelNames(STAGING)).isEmpty();
  }

  @Test
  void cleanUpCancelsATrainingThatIsUnderWay() {
    createSource(Panels.START::plusDays);
    PreparedRun prepared = prepare("arima_plus");
    BranchRun run = prepared.branch();
    Stage stage = prepared.stage();
    Cut future = Cut.future(run.manifest());
    TableName model = stage.name(Stage.Item.MODEL, future);
    String statement =
        "CREATE MODEL %s OPTIONS (model_type = 'ARIMA_PLUS', time_series_timestamp_col = 'ds', time_series_data_col = 'y', data_frequency = 'DAILY') AS SELECT ds, y FROM sales.panel"
            .formatted(Sql.table(model));
    cloud.services.faults().keepJobsRunning(Integer.MAX_VALUE);
    CompletableFuture<Void> training =
        CompletableFuture.runAsync(() -> stage.create(model, () -> statement, () -> false));
    while (stage.job(model).isEmpty()) {
      assertThat(training).isNotDone();
      Backoff.sleep(20);
    }

    branch(run.config()).cleanUp(run, Branch.Keep.NOTHING);

    assertThatThrownBy(training::join).hasMessageContaining("cancelled");
    cloud.settle();
    assertThat(cloud.services.modelNames(STAGING)).isEmpty();
  }

  @Test
  void timesFmTakesAStepThatArimaPlusRefuses() {
    createSource(period -> Panels.START.plusWeeks(2L * period));
    BranchRun arima = prepare("arima_plus").branch();
    BranchRun run = prepare("timesfm", "model_params.timesfm.context_window=64").branch();

    assertThatThrownBy(() -> branch(arima.config()).check(arima))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("2W", "timesfm");
    assertThat(finish(run).trainings()).isZero();

    BranchForecast early = forecast(run, "it's early", BranchForecast.FUTURE);
    assertThat(early.times()[0]).isEqualTo(Times.of(Panels.START.plusWeeks(24)));
    assertThat(early.mean()).containsExactly(120, 130);
    assertThat(forecast(run, "short", BranchForecast.FUTURE).failure()).contains("too short");
  }

  @Test
  void refusesCovariatesThatItCannotUseIfAskedTo() {
    String[] strict = {
      "features.future_covariates=[\"price\"]", "features.on_unsupported_covariates=error"
    };
    RunConfig timesFm = config("timesfm", strict);
    RunConfig arima = config("arima_plus", strict);

    assertThatThrownBy(() -> branch(timesFm).checkConfig(timesFm))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("\"price\"");
    branch(arima).checkConfig(arima);
  }

  @Test
  void quotesEachCandidateOfEachFold() {
    RunConfig config = config("arima_plus", "backtest.enabled=true");
    double tebibytes = 1e6 * 1_000 * 38 / (1L << 40);

    Quote quote = branch(config).estimate(config, new PanelSize(1_000_000, 1_000, 7));

    assertThat(quote.trainings()).isEqualTo(4);
    assertThat(quote.dollars()).isBetween(4 * 12 * 312.5 * tebibytes, 4 * 12 * 320 * tebibytes);
  }

  @Tag("slow")
  @Test
  void bothReachTheLeaderboardBesideOurOwnAndLeaveNothingBehind() {
    cloud.createSource(Panels.daily(3, 30));

    Command.succeed(
        cloud.arguments(
            "run",
            "--source=" + TestCloud.SOURCE,
            "--horizon=3",
            "--models=naive_drift,arima_plus,timesfm",
            "--set=backtest.n_folds=2"));

    // The double's forecast is the drift model's, so the scores agree only if every date does.
    Rows board =
        cloud.services.query("SELECT model_type, mean_mae FROM forecasts.v_model_leaderboard");
    assertThat(board.column("model_type")).contains("naive_drift", "arima_plus", "timesfm");
    double ours =
        (Double) board.column("mean_mae").get(board.column("model_type").indexOf("naive_drift"));
    assertThat(board.column("mean_mae"))
        .allSatisfy(mae -> assertThat((Double) mae).isCloseTo(ours, within(1e-9)));
    assertThat(cloud.services.tableNames(STAGING)).isEmpty();
    assertThat(cloud.services.modelNames(STAGING)).isEmpty();
  }
}
