package dev.fleetcast.cloud;

import static dev.fleetcast.doubles.vertex.AutoMl.Work.PREDICTION;
import static dev.fleetcast.doubles.vertex.AutoMl.Work.TRAINING;
import static dev.fleetcast.doubles.vertex.AutoMl.Work.TUNING;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.cloud.aiplatform.v1.BatchPredictionJob;
import com.google.cloud.aiplatform.v1.Model;
import com.google.cloud.aiplatform.v1.PipelineJob;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Vertex AI's models in whole runs. The double forecasts the last value, plus 0.25 a step. */
class AutoMlTest extends AutoMlFixture {
  @ParameterizedTest
  @ValueSource(strings = {"tabular_workflow", "training_job"})
  void runsAllFourModels(String mode) {
    List<String> models = List.of("vertex_l2l", "vertex_seq2seq", "vertex_tft", "vertex_tide");
    setUp(
        "theta," + String.join(",", models),
        "compute.automl_mode=" + mode,
        "compute.budget_usd=150",
        "model_params.vertex_l2l.enable_explainability=true",
        "model_params.vertex_tide.optimization_objective=minimize-quantile-loss");

    assertThat(vertex.succeed("run").out()).contains("COMPLETED").contains(models);

    assertTrainings(4);
    assertThat(automl.jobsOf(PREDICTION)).hasSize(8);
    assertThat(
            query(
                "SELECT model_type, yhat_raw FROM forecasts.forecast_predictions WHERE ts_id = 's1' AND model_type != 'theta' AND forecast_date = DATE '"
                    + Panels.START.plusDays(DAYS + 1)
                    + "' ORDER BY 1"))
        .isEqualTo(
            models.stream().map(model -> List.of(model, target(1, DAYS - 1) + 0.5)).toList());
    // The fold's forecast starts from its cutoff, and so has seen nothing after it.
    assertThat(
            query(
                "SELECT DISTINCT fold_id, yhat_raw FROM forecasts.backtest_oof WHERE ts_id = 's1' AND model_type != 'theta' AND horizon_step = 1"))
        .containsExactly(List.of(2L, target(1, DAYS - HORIZON - 1) + 0.25));
    assertThat(
            query(
                "SELECT DISTINCT n_series, n_points FROM forecasts.v_model_leaderboard_comparable"))
        .containsExactly(List.of((long) SERIES, (long) SERIES * HORIZON));
    assertThat(
            vertex.column(
                "SELECT explanations FROM forecasts.forecast_predictions WHERE model_type = 'vertex_l2l'"))
        .allSatisfy(text -> assertThat((String) text).contains("price", "heat", "region"));
    assertThat(
            vertex.column(
                "SELECT quantiles FROM forecasts.forecast_predictions WHERE model_type = 'vertex_tide'"))
        .isNotEmpty()
        .allSatisfy(text -> assertThat((String) text).contains("0.1", "0.9"));
    assertThat(leftovers()).isEmpty();
  }

  @Test
  void searchesOnceForAllFoldsAndLaterRunsAndKeepsOnlyTheLastModel() {
    setUp(
        "vertex_tide@Long_1",
        "model_params.vertex_tide@Long_1={\"backtest_folds\": 2, \"refit\": true, \"max_num_trials\": 2, \"reuse_tuning_from_run_id\": \"latest\"}",
        "compute.persist_models=true");
    // Only max_num_trials can end this search.
    automl.hold(TUNING);
    prepare();

    succeed("branch", KEY, "--model=vertex_tide@Long_1");
    succeed("cleanup", KEY);

    assertTrainings(3);
    assertThat(automl.jobsOf(TUNING)).hasSize(1);
    assertThat(automl.jobsOf(TRAINING))
        .map(job -> ((PipelineJob) job).getDisplayName())
        .map(name -> name.replaceAll(".*-train-(\\w+)-.*", "$1"))
        .containsExactly("fold1", "fold2", "future");
    Model kept = automl.models().get(0);
    assertThat(leftovers()).containsExactly(kept.getName());
    assertThat(automl.jobsOf(PREDICTION))
        .map(job -> ((BatchPredictionJob) job).getModel())
        .doesNotHaveDuplicates()
        .endsWith(kept.getName() + "@1");

    configure(
        "vertex_tide@Long_1", "model_params.vertex_tide@Long_1.reuse_tuning_from_run_id=latest");
    vertex.succeed("prepare", "--run-key=job-2");
    succeed("branch", "--run-key=job-2", "--model=vertex_tide@Long_1", "--step=train");

    assertTrainings(4);
    assertThat(automl.jobsOf(TUNING)).hasSize(1);
  }

  @Test
  void triesOtherMachinesAndReportsASeriesThatTheServiceLeftOut() {
    setUp("vertex_tft", MANAGED, "backtest.enabled=false", "max_failed_share=0.5");
    automl.stockOut("n1-highmem-8");
    automl.stockOut("n1-standard-8");
    automl.omit("s2", "The context has too few values.");

    assertThat(vertex.succeed("run").out()).contains("PARTIAL", "3 of 4 series");

    assertThat(automl.jobsOf(PREDICTION))
        .map(
            job ->
                ((BatchPredictionJob) job)
                    .getDedicatedResources()
                    .getMachineSpec()
                    .getMachineType())
        .containsExactly("n1-highmem-8", "n1-standard-8", "n1-standard-16");
    assertThat(
            vertex.column(
                "SELECT error_detail FROM forecasts.forecast_metadata WHERE ts_id = 's2'"))
        .singleElement()
        .asString()
        .contains("The context has too few values");
    assertThat(leftovers()).isEmpty();
  }

  @Test
  void waitsForAFullQuota() throws Exception {
    setUp("vertex_tide,vertex_tft", MANAGED);
    automl.quota(1);
    automl.hold(TRAINING);
    prepare();

    Started first = start("branch", KEY, "--model=vertex_tide", "--step=train");
    Started second = start("branch", KEY, "--model=vertex_tft", "--step=train");
    automl.awaitRefusal(TRAINING, TestVertex.LIMIT);
    automl.release();

    assertThat(List.of(first.join(), second.join()))
        .allSatisfy(command -> assertThat(command.exit()).as(command.err()).isZero())
        .anySatisfy(command -> assertThat(command.err()).contains("Waiting for quota"));
    assertTrainings(2);
  }
}
