package dev.fleetcast.cloud;

import static com.google.cloud.aiplatform.v1.PipelineState.PIPELINE_STATE_FAILED;
import static com.google.cloud.aiplatform.v1.PipelineState.PIPELINE_STATE_SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.cloud.aiplatform.v1.PipelineJob;
import com.google.cloud.aiplatform.v1.PipelineState;
import com.google.cloud.aiplatform.v1.PipelineTaskDetail;
import dev.fleetcast.doubles.vertex.Image;
import dev.fleetcast.pipeline.ForecastPipeline;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Cloud models as branches of the generated pipeline, with each task a process of its own. */
@Tag("slow")
class AutoMlPipelineTest extends AutoMlFixture {
  @Test
  void givesOneLeaderboard() {
    setUp("autoets,vertex_tide,vertex_tft,arima_plus", "compute.automl_templates=null");
    List<String> python =
        List.of(
            ProcessHandle.current().info().command().orElseThrow(),
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            TestTemplates.class.getName(),
            vertex.cloud.services.storageEndpoint());
    vertex.containers.addImage(
        ForecastPipeline.COMPONENTS_IMAGE, Image.running(List.of()).withProgram("python3", python));

    PipelineJob job = finish(PIPELINE_STATE_SUCCEEDED);

    assertThat(job.getJobDetail().getTaskDetailsList())
        .map(PipelineTaskDetail::getTaskName)
        .contains(
            "stage-vertex-tide",
            "train-vertex-tft",
            "batch-predict-vertex-tft",
            "collect-arima-plus");
    assertThat(
            query(
                "SELECT model_type, n_series, n_points FROM forecasts.v_model_leaderboard_comparable"))
        .containsExactlyInAnyOrder(
            scored("autoets"), scored("vertex_tide"), scored("vertex_tft"), scored("arima_plus"));
    assertThat(vertex.column("SELECT model_rank FROM forecasts.v_model_leaderboard"))
        .containsExactlyInAnyOrder(1L, 2L, 3L, 4L);
    assertThat(vertex.column("SELECT status FROM forecasts.v_published_runs"))
        .containsExactly("COMPLETED");
    assertTrainings(2);
    assertThat(leftovers()).isEmpty();
  }

  private static List<Object> scored(String model) {
    return List.of(model, (long) SERIES, (long) SERIES * HORIZON);
  }

  @Test
  void publishesAfterABranchFails() {
    setUp("theta,vertex_tide");
    vertex.containers.fail("stage-vertex-tide", 3);

    finish(PIPELINE_STATE_FAILED);

    assertThat(vertex.column("SELECT status FROM forecasts.v_runs")).containsExactly("PARTIAL");
    assertThat(vertex.column("SELECT DISTINCT model_type FROM forecasts.v_forecast"))
        .containsExactly("theta");
    assertThat(leftovers()).isEmpty();
  }

  /** By name, since the workflows that it starts are newer pipeline runs. */
  private PipelineJob finish(PipelineState state) {
    String name = "projects/test-project/locations/us-central1/pipelineJobs/" + vertex.submit();
    PipelineJob job = vertex.service.awaitPipelineJob(name, TestVertex.LIMIT.multipliedBy(2));
    assertThat(job.getState()).as(() -> job.getError() + vertex.containers.logs()).isEqualTo(state);
    return job;
  }
}
