package dev.fleetcast.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetcast.engine.Json;
import dev.fleetcast.engine.calendar.FixedStep;
import dev.fleetcast.engine.calendar.Frequency;
import dev.fleetcast.engine.calendar.Times;
import dev.fleetcast.engine.config.ConfigSource;
import dev.fleetcast.engine.config.RunConfig;
import dev.fleetcast.engine.features.CalendarFeatures;
import dev.fleetcast.engine.features.Stretch;
import dev.fleetcast.models.Context;
import dev.fleetcast.models.Driver;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.catalog.Models;
import dev.fleetcast.models.learn.RegressionLags;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Fitted models are kept in files that stand alone. */
class PersistTest {
  private static final int DAYS = 60;

  @TempDir Path folder;

  @Test
  void aKeptGlobalModelGivesThePublishedForecastAgain() throws IOException {
    Workspace work = new Workspace(folder);
    Shop shop = new Shop().addFleet(3, DAYS);
    List<Object> job =
        shop.job(
            work,
            Shop.models(List.of("naive_mean", "regression_lags")),
            "model_params.regression_lags={\"training_mode\": \"global\"}");
    work.command("run", job.toArray()).succeeded();
    assertThat(folder.resolve("store/models")).doesNotExist();
    job.addAll(List.of("--set", "compute.persist_models=true"));
    work.command("run", job.toArray()).succeeded();

    String kept =
        " JOIN forecast_metadata USING (run_id, ts_id, model_type) WHERE model_artifact IS NOT NULL AND ts_id = 's101'";
    List<String> files =
        work.query("SELECT DISTINCT model_artifact FROM forecast_predictions" + kept);
    assertThat(files).hasSize(1);
    List<JsonNode> lines = linesOf(Path.of(files.get(0)));
    assertThat(lines).hasSize(6);
    JsonNode line = lines.get(3);
    assertThat(List.of("ts_id", "model_type", "history_start", "history_end"))
        .map(key -> line.get(key).asString())
        .containsExactly("s101", "regression_lags", "2024-01-01", "2024-02-29");

    JsonNode fleet = Json.MAPPER.readTree(Path.of(line.get("fleet_model").asString()));
    Forecaster model =
        Json.MAPPER
            .treeToValue(fleet.get("settings"), RegressionLags.class)
            .using(fleet.get("learned").asString());
    double[] again = model.fit(historyOf(shop)).forecast(Shop.HORIZON).mean();
    assertThat(
            work.query(
                "SELECT CAST(yhat_raw AS TEXT) FROM forecast_predictions"
                    + kept
                    + " AND model_type = 'regression_lags' ORDER BY forecast_date"))
        .map(Double::valueOf)
        .containsExactlyElementsOf(Arrays.stream(again).boxed().toList());
  }

  @Test
  void everyModelsStateIsKept() throws IOException {
    Workspace work = new Workspace(folder);
    List<String> names = Workspace.runnableModels().stream().map(Models.Entry::name).toList();
    new Shop()
        .addFleet(1, DAYS)
        .run(
            work,
            Shop.models(names),
            "backtest.enabled=false",
            "features.transform=log1p",
            "compute.persist_models=true")
        .succeeded();
    List<JsonNode> lines =
        linesOf(
            Path.of(work.query("SELECT DISTINCT model_artifact FROM forecast_metadata").get(0)));
    assertThat(lines).map(line -> line.get("model_type").asString()).isEqualTo(names);
    assertThat(lines)
        .allSatisfy(
            line -> {
              assertThat(line.get("state").isEmpty()).as("%s", line).isFalse();
              assertThat(line.get("transform").toString())
                  .isEqualTo("{\"lambda\":0.0,\"shift\":1.0}");
            });
  }

  private static Series historyOf(Shop shop) {
    RunConfig config = ConfigSource.empty().set("data.source_table=/shop.csv").resolve();
    double[] sales =
        shop.rows().stream()
            .filter(row -> row.id().equals("s101"))
            .limit(DAYS)
            .mapToDouble(Shop.Row::sales)
            .toArray();
    Frequency daily = new FixedStep(Times.DAY);
    long start = Times.of(Shop.START);
    List<Driver> clock = new ArrayList<>();
    new CalendarFeatures(config, daily, start, start)
        .addClock(daily.gridFrom(start), new Stretch(0, DAYS, DAYS + Shop.HORIZON), clock);
    return Series.of(sales, 7).with(new Context(daily.cycles(), clock, Shop.HORIZON, 0));
  }

  private static List<JsonNode> linesOf(Path file) throws IOException {
    try (InputStream lines = new GZIPInputStream(Files.newInputStream(file))) {
      return new String(lines.readAllBytes(), UTF_8).lines().map(Json.MAPPER::readTree).toList();
    }
  }
}
