package dev.fleetcast.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetcast.engine.Json;
import dev.fleetcast.engine.Workers;
import dev.fleetcast.models.FleetForecaster;
import dev.fleetcast.models.catalog.Models;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Models that learn once from the fleet, and the workers that share them. */
class GlobalModelsTest {
  private static final String[] GLOBAL =
      Shop.and(
          Shop.COVARIATES,
          "models=regression_lags",
          "model_params.regression_lags.training_mode=global");

  @TempDir Path folder;

  @Test
  void aSeriesThatNeverHadAPromotionLearnsItsEffectFromTheOthers() {
    Workspace work = new Workspace(folder);
    new Shop()
        .addFleet(20, 140)
        .add("plain", "a", 100, 100, 140)
        .changed(
            row ->
                row.id().equals("plain")
                    ? new Shop.Row(
                        row.id(),
                        row.day(),
                        row.sales() / (1 + row.promo() / 2.0),
                        row.day() == 143 ? 1 : 0,
                        row.heat(),
                        "a")
                    : row)
        .run(work, GLOBAL)
        .succeeded();
    List<Workspace.Point> plain =
        work.forecasts().stream().filter(point -> point.id().equals("plain")).toList();
    assertThat(plain.get(2).yhat()).isBetween(90.0, 110.0);
    assertThat(plain.get(3).yhat()).isBetween(130.0, 165.0);
    assertThat(
            work.query("SELECT DISTINCT train_rows_total, fallback_model FROM forecast_metadata"))
        .containsExactly("2840 NULL");
  }

  @Test
  void aModelWithNothingToLearnFromFallsBackAndSaysWhy() {
    Workspace work = new Workspace(folder);
    new Shop().add("only", "a", 5, 0, 3).run(work, GLOBAL).succeeded();
    assertThat(work.query("SELECT fallback_model, fallback_reason FROM forecast_metadata"))
        .singleElement()
        .asString()
        .startsWith("last_value regression_lags could not learn from the fleet: it needs");
  }

  @Test
  void aStaleBacktestLearnsOnlyItsOldestFoldAndAFinishedRunLearnsNothing() {
    Workspace work = new Workspace(folder);
    Shop shop = new Shop().addFleet(4, 70);
    Object[] job = shop.job(work, Shop.and(GLOBAL, "backtest.scheme=expanding_stale")).toArray();
    assertThat(work.command("run", job).succeeded().err()).contains("from the fleet, at 2 cutoffs");
    assertThat(
            work.query("SELECT DISTINCT n_folds_achieved, n_fold_fallbacks FROM forecast_metadata"))
        .containsExactly("3 0");
    assertThat(work.command("run", job).succeeded().err()).doesNotContain("Learning", "Scanning");
  }

  @Test
  void anotherWorkerCompletesWhatADeadOneLeft() throws IOException {
    Workspace work = new Workspace(folder);
    List<Object> job =
        new Shop().addFleet(4, 70).job(work, Shop.and(GLOBAL, "compute.takeover_seconds=1"));
    Path run =
        folder
            .resolve("store/runs")
            .resolve(work.command("prepare", job.toArray()).succeeded().out().strip());
    byte[] learned = Files.readAllBytes(run.resolve("fleet/global-0-fold1.cbor"));
    Files.delete(run.resolve("fleet/global-0-fold1.cbor"));
    Files.delete(run.resolve("fleet/complete.cbor"));
    work.write("store/runs/" + run.getFileName() + "/claims/0", "0");

    assertThat(train(work, job, 1, 2).err()).contains("from the fleet, at 1 cutoff");
    assertThat(run.resolve("fleet/global-0-fold1.cbor")).hasBinaryContent(learned);
  }

  @Test
  void fourWorkersOnOneThreadGiveWhatOneGivesOnTwo() {
    Shop shop =
        new Shop().addFleet(70, 450).add("unseen", "a", 1, 450, 450).add("heir", "b", 30, 440, 450);
    List<String> models = new ArrayList<>(List.of("naive_moving_average"));
    Map<String, Object> parameters = new HashMap<>();
    for (Models.Entry model : Workspace.runnableModels()) {
      if (model.defaults() instanceof FleetForecaster) {
        models.add(model.name());
        parameters.put(model.name(), Map.of("training_mode", "global", "max_rows", 300));
      }
    }
    String[] settings =
        Shop.and(
            Shop.COVARIATES,
            Shop.models(models),
            "model_params=" + Json.MAPPER.writeValueAsString(parameters),
            "features.supersession_map={\"heir\": \"s169\"}",
            "backtest.n_folds=1",
            "hpo={\"enabled\": true, \"n_trials\": 2, \"sample_n\": 5}");
    Workspace alone = new Workspace(folder.resolve("alone"));
    List<Object> whole = shop.job(alone, settings);
    whole.addAll(List.of("--threads", 2));
    alone.command("run", whole.toArray()).succeeded();

    Workspace fleet = new Workspace(folder.resolve("fleet"));
    List<Object> job = shop.job(fleet, settings);
    List<Workspace.Result> ranks =
        Workers.map(4, List.of(0, 1, 2, 3), rank -> train(fleet, job, rank, 4));
    fleet.command("publish", job.toArray()).succeeded();

    assertThat(ranks).filteredOn(rank -> rank.err().contains("Learning")).hasSize(1);
    assertThat(
            fleet.query(
                "SELECT count(DISTINCT worker_id), count(fallback_model), count(hpo_params) > 100 FROM forecast_metadata"))
        .containsExactly("4 0 true");
    for (String rows :
        List.of(
            "concat_ws(' ', ts_id, model_type, hpo_params, best_params, cold_start_from) FROM forecast_metadata",
            "concat_ws(' ', ts_id, model_type, forecast_date, yhat, yhat_lower, yhat_upper) FROM forecast_predictions",
            "concat_ws(' ', ts_id, model_type, forecast_date, yhat, yhat_lower, yhat_upper) FROM backtest_oof")) {
      assertThat(fleet.query("SELECT " + rows + " ORDER BY 1"))
          .isEqualTo(alone.query("SELECT " + rows + " ORDER BY 1"));
    }
  }

  private static Workspace.Result train(Workspace work, List<Object> job, int rank, int worldSize) {
    Stream<Object> place = Stream.of("--rank", rank, "--world-size", worldSize, "--threads", 1);
    return work.command("train", Stream.concat(job.stream(), place).toArray()).succeeded();
  }
}
