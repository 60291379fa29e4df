package dev.fleetcast.cloud;

import static com.google.cloud.aiplatform.v1.PipelineState.PIPELINE_STATE_CANCELLED;
import static com.google.cloud.aiplatform.v1.PipelineState.PIPELINE_STATE_FAILED;
import static dev.fleetcast.cloud.TestVertex.LIMIT;
import static dev.fleetcast.cloud.TestVertex.WORKERS;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.cloud.aiplatform.v1.CustomJob;
import com.google.cloud.aiplatform.v1.JobState;
import com.google.cloud.aiplatform.v1.PipelineServiceClient;
import com.google.cloud.aiplatform.v1.PipelineServiceSettings;
import dev.fleetcast.doubles.Clients;
import dev.fleetcast.doubles.vertex.Container;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A failure or a cancellation in each task, after a good run, with a copied source to leak. */
@Tag("slow")
class PipelineFaultsTest extends VertexFixture {
  private static final int ATTEMPTS = 3;
  private static final String COPIED = "data.snapshot_mode=copy";
  private static final String STAGING = "forecasts_staging";

  private List<List<Object>> lastWeek;

  @BeforeEach
  void publishLastWeek() {
    vertex.cloud.createSource(Panels.daily(6, 40));
    vertex.succeed("run");
    lastWeek = vertex.forecasts();
    vertex.cloud.services.replace(TestCloud.SOURCE, Panels.daily(7, 47));
    vertex.cloud.settle();
    vertex.cloud.services.log().clear();
    vertex.configure(COPIED);
  }

  private void useALauncher() {
    vertex.configure(COPIED, "compute.workers=2");
  }

  @Test
  void prepareFailsBeforeItWritesAnything() {
    vertex.containers.fail("prepare", ATTEMPTS);
    failsAndCleansUp();
    assertThat(statuses()).containsExactly("COMPLETED");
  }

  @Test
  void theWorkersFail() {
    useALauncher();
    vertex.containers.fail(WORKERS, 100);
    failsAndCleansUp();
    assertThat(vertex.trainingJobs()).hasSize(ATTEMPTS);
    assertThat(statuses()).containsExactly("COMPLETED", "FAILED");
  }

  @Test
  void theLauncherIsKilledEachTime() throws InterruptedException {
    useALauncher();
    vertex.containers.hold(WORKERS);
    vertex.submit();
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      Container launcher = watchingLauncher();
      launcher.kill();
      await(() -> launcher.exitCode().isPresent());
    }
    vertex.awaitPipeline(PIPELINE_STATE_FAILED);
    leavesNothingBehind(lastWeek);
    assertThat(vertex.trainingJobs())
        .as("each retry joins the first job")
        .map(CustomJob::getState)
        .containsExactly(JobState.JOB_STATE_CANCELLED);
  }

  @Test
  void publishFailsBetweenTwoLoads() {
    vertex.cloud.services.deny("bigquery.tables.updateData", "test-project.forecasts.backtest_oof");
    failsAndCleansUp();
    assertThat(vertex.column("SELECT DISTINCT run_id FROM forecasts.forecast_predictions"))
        .hasSize(2);
    assertThat(statuses()).containsExactly("COMPLETED", "FAILED");
  }

  @Test
  void cleanupFails() throws IOException {
    vertex.containers.fail("cleanup", ATTEMPTS);
    vertex.submit();
    vertex.awaitPipeline(PIPELINE_STATE_FAILED);
    leavesNothingBehind(vertex.forecastsOfFile(Panels.daily(7, 47)));
  }

  @Test
  void cancelledInPrepare() throws InterruptedException {
    String id = vertex.submit();
    await(() -> vertex.containers.logs().contains("Scanning"));
    cancel(id);
    leavesNothingBehind(lastWeek);
  }

  /** The console tells only the pipeline, so the launcher must pass it on. */
  @Test
  void cancelledInTrainFromTheConsole() throws IOException, InterruptedException {
    useALauncher();
    vertex.containers.hold(WORKERS);
    vertex.submit();
    watchingLauncher();
    try (var console =
        PipelineServiceClient.create(
            Clients.grpc(PipelineServiceSettings.newBuilder(), vertex.service.grpcEndpoint())
                .build())) {
      console.cancelPipelineJob(vertex.service.pipelineJobs().get(0).getName());
    }
    vertex.awaitPipeline(PIPELINE_STATE_CANCELLED);
    leavesNothingBehind(lastWeek);
    assertThat(vertex.trainingJobs())
        .map(CustomJob::getState)
        .containsExactly(JobState.JOB_STATE_CANCELLED);
  }

  @Test
  void cancelledInTrainWithNoLauncherToPassItOn() throws InterruptedException {
    useALauncher();
    vertex.containers.hold(WORKERS);
    String id = vertex.submit();
    Container launcher = watchingLauncher();
    vertex.containers.hold("train");
    launcher.kill();
    cancel(id);
    leavesNothingBehind(lastWeek);
  }

  @Test
  void cancelledInPublishWhileALoadRuns() throws InterruptedException {
    vertex.containers.hold("publish");
    String id = vertex.submit();
    vertex.containers.awaitRunning("publish", LIMIT);
    vertex.cloud.services.log().clear();
    vertex.cloud.services.faults().keepJobsRunning(4);
    vertex.containers.release();
    await(() -> !vertex.cloud.services.log().loads().isEmpty());
    cancel(id);
    vertex.cloud.services.faults().clear();
    leavesNothingBehind(lastWeek);
  }

  @Test
  void cancelledInCleanup() throws IOException {
    vertex.containers.hold("cleanup");
    String id = vertex.submit();
    vertex.containers.awaitRunning("cleanup", LIMIT);
    cancel(id);
    leavesNothingBehind(vertex.forecastsOfFile(Panels.daily(7, 47)));
  }

  private Container watchingLauncher() throws InterruptedException {
    Container launcher = vertex.containers.awaitRunning("train", LIMIT);
    await(() -> launcher.log().contains("Training in https://"));
    return launcher;
  }

  private void failsAndCleansUp() {
    Command submit = vertex.run("submit", "--wait");
    assertThat(submit.exit()).isEqualTo(1);
    assertThat(submit.err())
        .as(vertex.containers::logs)
        .contains("Task cleanup is SUCCEEDED", "ended as FAILED");
    leavesNothingBehind(lastWeek);
  }

  private void cancel(String id) {
    vertex.succeed("cancel", "--id", id);
    vertex.awaitPipeline(PIPELINE_STATE_CANCELLED);
  }

  private void leavesNothingBehind(List<List<Object>> served) {
    // A cancelled job takes a moment to stop; one that nobody cancelled is held for ever.
    vertex
        .trainingJobs()
        .forEach(job -> vertex.service.awaitCustomJob(job.getName(), Duration.ofSeconds(40)));
    assertThat(vertex.service.unfinishedJobs()).isEmpty();
    assertThat(vertex.containers.running()).isEmpty();
    assertThat(vertex.forecasts()).isEqualTo(served);
    var bigQuery = Clients.bigQuery(vertex.cloud.services.bigQueryEndpoint());
    if (bigQuery.getDataset(STAGING) != null) {
      assertThat(vertex.cloud.services.tableNames(STAGING))
          .allMatch(table -> bigQuery.getTable(STAGING, table).getExpirationTime() != null);
    }
  }

  private List<Object> statuses() {
    return vertex.column("SELECT status FROM forecasts.v_runs ORDER BY snapshot_millis");
  }

  private void await(BooleanSupplier condition) throws InterruptedException {
    Instant deadline = Instant.now().plus(LIMIT);
    while (!condition.getAsBoolean()) {
      assertThat(Instant.now()).as(vertex.containers::logs).isBefore(deadline);
      Thread.sleep(50);
    }
  }
}
