package dev.fleetcast.cloud.staging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetcast.automl.BranchRun;
import dev.fleetcast.automl.collect.BatchOutput;
import dev.fleetcast.automl.collect.Collector;
import dev.fleetcast.automl.staging.AutoMlTables;
import dev.fleetcast.automl.staging.Cut;
import dev.fleetcast.automl.staging.Stage;
import dev.fleetcast.cloud.Panels;
import dev.fleetcast.cloud.TestCloud;
import dev.fleetcast.doubles.Rows;
import dev.fleetcast.doubles.TableSpec;
import dev.fleetcast.engine.InputException;
import dev.fleetcast.engine.Json;
import dev.fleetcast.engine.branch.BranchForecast;
import dev.fleetcast.engine.config.RunConfig;
import dev.fleetcast.engine.config.TableName;
import dev.fleetcast.engine.shard.Chunk;
import dev.fleetcast.engine.source.IdRange;
import dev.fleetcast.engine.store.Manifest;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.node.ObjectNode;

/** What Vertex AI is given, and what is made of the tables that it writes. */
class AutoMlTablesTest {
  @RegisterExtension final TestCloud cloud = new TestCloud();
  @TempDir Path store;

  /** The target is the day's number. Series "d" has only the last five days. */
  private PreparedRun prepare(int days, String pastColumn, String... settings) {
    return prepare(List.of("a", "b", "c", "d"), days, pastColumn, settings);
  }

  private PreparedRun prepare(List<String> ids, int days, String pastColumn, String... settings) {
    List<List<Object>> rows = new ArrayList<>();
    for (String id : ids) {
      for (int day = id.equals("d") ? days - 5 : 0; day < days + 2; day++) {
        rows.add(Panels.row(id, Panels.START.plusDays(day), day < days ? day : null, day, -day));
      }
    }
    cloud.services.createTable(
        TableSpec.table(
            TestCloud.SOURCE, TestCloud.COLUMNS + ", price INT64, `" + pastColumn + "` INT64"),
        rows);
    Stream<String> usual =
        Stream.of(
            "models=[\"timesfm\"]",
            "data.horizon=2",
            "backtest.n_folds=1",
            "backtest.min_train=4",
            "features.future_covariates=[\"price\"]",
            "features.past_covariates=[\"" + pastColumn + "\"]");
    RunConfig config =
        cloud.config(Stream.concat(usual, Stream.of(settings)).toArray(String[]::new)).resolve();
    return PreparedRun.of(cloud.clients(config.cloud()), config, store);
  }

  private List<List<Object>> rowsOf(TableName table, String id, String columns) {
    return cloud
        .services
        .query(
            "SELECT %s FROM `%s` WHERE fc_id = '%s' ORDER BY fc_time".formatted(columns, table, id))
        .values();
  }

  @Test
  void aFoldHoldsNothingFromAfterItsCutoffButFutureCovariates() {
    PreparedRun run = prepare(10, "rain");
    AutoMlTables tables = new AutoMlTables(run.stage(), 2, 2, 7);
    Cut fold = Cut.folds(run.manifest()).get(0);

    TableName training = tables.training(fold);
    TableName prediction = tables.prediction(fold);

    assertThat(rowsOf(training, "a", "fc_target, fc_split").toString())
        .isEqualTo(
            "[[1.0, TRAIN], [2.0, TRAIN], [3.0, TRAIN], [4.0, VALIDATE], [5.0, VALIDATE], [6.0, TEST], [7.0, TEST]]");
    assertThat(rowsOf(training, "d", "fc_split").toString())
        .isEqualTo("[[TRAIN], [TRAIN], [TRAIN]]");
    assertThat(rowsOf(prediction, "a", "fc_target, price, rain").toString())
        .isEqualTo("[[6.0, 6.0, -6.0], [7.0, 7.0, -7.0], [null, 8.0, null], [null, 9.0, null]]");
    assertThat(rowsOf(prediction, "d", "fc_target")).isEmpty();
    assertThat(schema(prediction)).isEqualTo(schema(training));
    assertThatThrownBy(() -> tables.check(List.of(fold), 100))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("at least 1,000 rows to train on, but there are 24");
    assertThatThrownBy(() -> tables.check(List.of(fold), 5))
        .hasMessageContaining("Remove some from features");
    assertThatThrownBy(() -> tables.checkRegion("europe-west4"))
        .hasMessageContaining("cloud.vertex_region=us-central1");
  }

  private List<String> schema(TableName table) {
    Rows rows = cloud.services.rows(table.toString());
    return rows.names().stream().map(name -> name + " " + rows.type(name)).toList();
  }

  @Tag("slow")
  @Test
  void refusesTooLongASeriesUntilTheHistoryIsCut() {
    PreparedRun run = prepare(List.of("a"), 3_001, "rain", "backtest.enabled=false");
    List<Cut> future = List.of(Cut.future(run.manifest()));

    assertThatThrownBy(() -> new AutoMlTables(run.stage(), 2, 2, null).check(future, 100))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("has 3,001", "max_history=3000");
    new AutoMlTables(run.stage(), 2, 2, 3_000).check(future, 100);
    assertThatThrownBy(() -> new AutoMlTables(run.stage(), 1_001, 2, 3_000).check(future, 100))
        .hasMessageContaining("Lower the horizon");
  }

  @Tag("slow")
  @Test
  void refusesToTrainForAFoldThatScoresNothing() {
    PreparedRun run = prepare(400, "rain", "backtest.min_train=399");

    assertThatThrownBy(
            () -> new AutoMlTables(run.stage(), 2, 2, null).check(Cut.folds(run.manifest()), 100))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("Lower backtest.min_train");
  }

  @Test
  void refusesAColumnNameThatTheServiceWould() {
    PreparedRun run = prepare(10, "_rain");

    assertThatThrownBy(() -> new AutoMlTables(run.stage(), 2, 2, null).check(List.of(), 100))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("\"_rain\"", "Rename");
  }

  @Test
  void collectsQuantilesAndAttributionsAndFailsASeriesWithTheServicesReason() {
    PreparedRun prepared = inLargeChunks(prepare(10, "rain", "backtest.enabled=false"));
    Stage stage = prepared.stage();
    String dataset = stage.dataset();
    cloud.services.createTable(
        TableSpec.table(
            dataset + ".predictions_1",
            "fc_id STRING, fc_time STRING,"
                + " predicted_fc_target STRUCT<value FLOAT64, quantile_values ARRAY<FLOAT64>, quantile_predictions ARRAY<FLOAT64>>,"
                + " explanation STRUCT<attributions ARRAY<STRUCT<featureAttributions STRUCT<price FLOAT64, fc_target ARRAY<FLOAT64>>>>>"),
        List.of(prediction("a", 12, 6), prediction("a", 11, 5), prediction("d", 11, 5)));
    cloud.services.createTable(
        TableSpec.table(
            dataset + ".errors_1",
            "fc_id STRING, errors_fc_target STRUCT<code INT64, message STRING>"),
        List.of(List.of("b", List.of(3, "Too sparse."))));
    cloud.services.createTable(
        TableSpec.table(dataset + ".errors_validation_1", "fc_id STRING, errors_fc_target STRING"),
        List.of(List.of("c", "Repeated time.")));
    BranchRun run = stage.run();
    TableName table = TableName.of(dataset + ".predictions_1");

    new Collector(stage)
        .collectBatches(List.of(new BatchOutput(Cut.future(run.manifest()), table)));

    List<List<BranchForecast>> chunks =
        run.manifest().chunks().stream().map(run.parts()::read).toList();
    assertThat(chunks).extracting(List::size).containsExactly(1, 2, 1);
    assertThat(cloud.readsOf("collected_future")).hasSize(2);
    List<BranchForecast> forecasts = chunks.stream().flatMap(List::stream).toList();
    assertThat(forecasts)
        .extracting(BranchForecast::failure)
        .containsExactly(
            null,
            "Too sparse.",
            "Repeated time.",
            "the service gave no forecast for 2024-01-12, and no reason");
    BranchForecast first = forecasts.get(0);
    assertThat(first.mean()).containsExactly(5, 6);
    assertThat(first.quantiles()).containsOnlyKeys("0.1", "0.9");
    assertThat(first.quantiles().get("0.9")).containsExactly(7, 8);
    assertThat(first.explanation().attributions().get("y")).containsExactly(3, 3);
    assertThat(first.explanation().baseline()).containsExactly(1.5, 2.5);
  }

  /** Three chunks that claim so many series that only two fit in memory at once. */
  private static PreparedRun inLargeChunks(PreparedRun run) {
    ObjectNode manifest = Json.MAPPER.valueToTree(run.manifest());
    manifest.set(
        "chunks",
        Json.MAPPER.valueToTree(
            List.of(
                new Chunk(0, new IdRange("a", "a"), 150_000, 0),
                new Chunk(1, new IdRange("b", "c"), 150_000, 0),
                new Chunk(2, new IdRange("d", "d"), 150_000, 0))));
    return new PreparedRun(
        Json.MAPPER.treeToValue(manifest, Manifest.class), run.cloud(), run.store(), run.notes());
  }

  private static List<Object> prediction(String id, int day, double value) {
    List<Double> levels = List.of((double) 0.1f, (double) 0.9f);
    return List.of(
        id,
        "2024-01-" + day + " 00:00:00 UTC",
        List.of(value, levels, List.of(value - 2, value + 2)),
        List.of(List.of(List.of(List.of(0.5, List.of(1, 2))))));
  }
}
