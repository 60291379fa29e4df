package dev.fleetcast.cloud;

import static dev.fleetcast.doubles.vertex.AutoMl.Work.PREDICTION;
import static dev.fleetcast.doubles.vertex.AutoMl.Work.TRAINING;
import static dev.fleetcast.doubles.vertex.AutoMl.Work.TUNING;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.cloud.aiplatform.v1.PipelineServiceClient;
import com.google.cloud.aiplatform.v1.PipelineServiceSettings;
import com.google.cloud.aiplatform.v1.TrainingPipeline;
import dev.fleetcast.doubles.Call;
import dev.fleetcast.doubles.Clients;
import dev.fleetcast.doubles.CloudDouble;
import dev.fleetcast.doubles.Fault;
import dev.fleetcast.doubles.Faults;
import dev.fleetcast.doubles.vertex.AutoMl;
import dev.fleetcast.engine.Backoff;
import dev.fleetcast.engine.branch.BranchParts;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever befalls a step, no training starts twice, and clean-up leaves only results. */
class AutoMlFaultsTest extends AutoMlFixture {
  private static final String MODEL = "--model=vertex_tide";
  private static final String PROJECT = CloudDouble.PROJECT;

  private String runId = "";

  private void prepareRun(String mode) {
    setUp("vertex_tide", "compute.automl_mode=" + mode, "backtest.enabled=false");
    runId = prepare();
    // From here on, only the branch runs queries.
    succeed("train", KEY);
  }

  private BranchParts parts() {
    return new BranchParts(vertex.cloud.store(), runId, "vertex_tide");
  }

  private void resume() {
    succeed("prepare", "--resume", runId);
  }

  private void finishAndCleanUp() {
    succeed("branch", KEY, MODEL);
    assertThat(parts().report()).isPresent();
    assertThat(succeed("cleanup").out()).contains("Removed what vertex_tide made");
    assertThat(leftovers()).isEmpty();
    assertThat(succeed("cleanup").out()).contains("Nothing to remove");
  }

  private void assertFailsAt(String step, String reason) {
    assertThat(bare("branch", KEY, MODEL).exit()).isNotZero();
    assertThat(parts().failure().orElseThrow()).contains("step " + step + " failed", reason);
  }

  @ParameterizedTest
  @ValueSource(strings = {"tabular_workflow", "training_job"})
  void survivesALostReplyAtEachStep(String mode) {
    prepareRun(mode);
    Faults faults = vertex.cloud.services.faults();
    List<Call> creates =
        mode.equals("training_job")
            ? List.of(Call.VERTEX_DATASET_CREATE, Call.TRAINING_PIPELINE_CREATE)
            : List.of(Call.PIPELINE_JOB_CREATE);
    Stream.concat(
            creates.stream(),
            Stream.of(Call.BATCH_PREDICTION_CREATE, Call.VERTEX_UPDATE, Call.TABLE_DELETE))
        .forEach(call -> faults.next(1, call, Fault.LOST_REPLY));

    for (String step : List.of("stage", "train", "batch-predict", "collect")) {
      // Training and predicting run no query, so theirs strike the step after.
      faults
          .next(1, Call.JOB_INSERT, Fault.LOST_REPLY)
          .next(3, Call.OBJECT_UPLOAD, Fault.LOST_REPLY);
      succeed("branch", KEY, MODEL, "--step=" + step);
    }
    finishAndCleanUp();

    assertThat(faults.struck())
        .map(Faults.Strike::call)
        .containsAll(creates)
        .contains(
            Call.JOB_INSERT, Call.BATCH_PREDICTION_CREATE, Call.VERTEX_UPDATE, Call.TABLE_DELETE);
    assertTrainings(1);
    assertThat(automl.jobsOf(PREDICTION)).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"tabular_workflow", "training_job"})
  void survivesAFailureAtEachStep(String mode) {
    prepareRun(mode);
    CloudDouble services = vertex.cloud.services;
    services.deny("bigquery.jobs.create", PROJECT);
    assertFailsAt("stage", "roles/bigquery.jobUser");
    services.allow("bigquery.jobs.create", PROJECT);

    automl.fail(TRAINING);
    assertFailsAt("train", "Internal error");
    // A pipeline retries a failed task unasked, which must not pay again.
    assertFailsAt("train", "Internal error");
    assertTrainings(1);

    resume();
    automl.fail(PREDICTION);
    assertFailsAt("batch-predict", "Internal error");
    succeed("cleanup", KEY, "--cancel-jobs");
    assertThat(leftovers()).singleElement().asString().contains("/models/");

    resume();
    services.deny("bigquery.readsessions.create", PROJECT);
    assertFailsAt("collect", "readSessionUser");
    services.allow("bigquery.readsessions.create", PROJECT);
    succeed("cleanup", KEY, "--cancel-jobs");

    finishAndCleanUp();
    // The one that failed, and the one that a person asked for.
    assertTrainings(2);
    assertThat(automl.jobsOf(PREDICTION)).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"tabular_workflow", "training_job"})
  void passesOnACancellationAtEachStep(String mode) throws Exception {
    prepareRun(mode);
    stopDuringAQuery("stage");
    assertThat(leftovers()).isEmpty();
    assertTrainings(0);

    stopDuring(mode.equals("training_job") ? TRAINING : TUNING);
    assertThat(leftovers()).isEmpty();
    assertThat(automl.jobsOf(TUNING)).allMatch(job -> job.toString().contains("CANCELLED"));

    stopDuring(PREDICTION);
    assertThat(leftovers()).singleElement().asString().contains("/models/");

    resume();
    succeed("branch", KEY, MODEL, "--step=batch-predict");
    stopDuringAQuery("collect");
    assertThat(leftovers())
        .allMatch(name -> name.matches(".*/models/.*|predictions_.*"))
        .hasSize(2);

    finishAndCleanUp();
    // The one that was cancelled, and the one that a person asked for.
    assertTrainings(2);
    assertThat(automl.jobsOf(PREDICTION)).hasSize(2);
  }

  private void stopDuring(AutoMl.Work work) throws Exception {
    resume();
    automl.hold(work);
    Started branch = start("branch", KEY, MODEL);
    automl.awaitRunning(work, 1, TestVertex.LIMIT);
    assertStopped(branch);
    automl.release();
  }

  private void stopDuringAQuery(String step) throws Exception {
    Faults faults = vertex.cloud.services.faults();
    int struck = faults.struck().size();
    // The fault tells when the query has arrived.
    faults.keepJobsRunning(Integer.MAX_VALUE).next(1, Call.JOB_INSERT, Fault.LOST_REPLY);
    Started branch = start("branch", KEY, MODEL, "--step=" + step);
    awaitTrue(() -> faults.struck().size() > struck, branch);
    assertStopped(branch);
    faults.clear();
  }

  private void assertStopped(Started branch) throws Exception {
    assertThat(branch.stop().err()).contains("The run was stopped");
    assertThat(parts().failure()).contains("It was cancelled.");
  }

  @Test
  void startsOneJobForManyReplicasAfterAWinnerThatDied() throws Exception {
    prepareRun("training_job");
    String intent = "runs/" + runId + "/branches/vertex_tide/intents/train-future-0/0";
    vertex.cloud.store().createIfAbsent(intent, "a process that died".getBytes(UTF_8));
    // Nor does the first request of the next winner arrive.
    vertex.cloud.services.faults().next(1, Call.TRAINING_PIPELINE_CREATE, Fault.UNAVAILABLE);
    automl.hold(TRAINING);

    List<Started> replicas =
        Stream.generate(() -> start("branch", KEY, MODEL, "--step=train")).limit(3).toList();
    automl.awaitRunning(TRAINING, 1, TestVertex.LIMIT);
    assertThat(succeed("cleanup").out()).contains("Nothing to remove");
    automl.release();

    for (Started replica : replicas) {
      assertThat(replica.join().exit()).isZero();
    }
    assertTrainings(1);
    assertThat(vertex.cloud.store().list(intent.replaceFirst("0$", "")))
        .contains(intent.replaceFirst("0$", "1"));
  }

  @Test
  void cancelsTheJobOfAWinnerThatFrozeAndThenSentIt() throws Exception {
    prepareRun("training_job");
    automl.hold(TRAINING);
    Started winner = start("branch", KEY, MODEL, "--step=train");
    automl.awaitRunning(TRAINING, 1, TestVertex.LIMIT);
    var settings =
        Clients.grpc(PipelineServiceSettings.newBuilder(), vertex.service.grpcEndpoint());
    try (var client = PipelineServiceClient.create(settings.build())) {
      client.createTrainingPipeline(
          "projects/test-project/locations/us-central1",
          (TrainingPipeline) automl.requests().get(1));
    }

    Started retry = start("branch", KEY, MODEL, "--step=train");
    awaitTrue(() -> automl.jobsOf(TRAINING).get(1).toString().contains("CANCELLED"), retry);
    automl.release();

    assertThat(List.of(winner.join(), retry.join())).map(Command::exit).containsOnly(0);
    assertThat(automl.models()).hasSize(1);
  }

  @Test
  void leavesAJobToAPipelineThatGoesOnAndCancelsItWithThatPipeline() throws Exception {
    prepareRun("tabular_workflow");
    vertex.containers.hold("prepare");
    String pipeline = vertex.submit();
    automl.hold(TUNING);
    Started task = start("branch", KEY, MODEL, "--pipeline=" + pipeline);
    automl.awaitRunning(TUNING, 1, TestVertex.LIMIT);

    task.stop();
    assertThat(automl.census()).hasSize(2);

    assertThat(vertex.succeed("cancel", "--id", pipeline).out())
        .contains("pipeline " + pipeline, "-future-0", "Cancelling the tuning");
    succeed("cleanup", KEY, "--cancel-jobs");
    assertThat(leftovers()).isEmpty();
  }

  @Test
  @Tag("slow")
  void joinsTheJobOfAKilledProcessAndCancelsItOnASignal() throws Exception {
    prepareRun("training_job");
    automl.hold(TRAINING);
    ProcessBuilder branch =
        Command.process(
            List.of("-XX:TieredStopAtLevel=1"), vertex.cloud.arguments("branch", KEY, MODEL));

    Process killed = branch.start();
    automl.awaitRunning(TRAINING, 1, TestVertex.LIMIT);
    killed.destroyForcibly().waitFor();
    Process stopped = branch.start();
    assertThat(stopped.errorReader().lines().anyMatch(line -> line.contains("Waiting for https")))
        .isTrue();
    stopped.toHandle().destroy();
    stopped.waitFor();

    assertTrainings(1);
    assertThat(leftovers()).isEmpty();
  }

  private static void awaitTrue(BooleanSupplier condition, Started unlessEnded) {
    while (!condition.getAsBoolean() && !unlessEnded.outcome().isDone()) {
      Backoff.sleep(20);
    }
  }

  @Test
  void publishesWithoutAFailedBranchAndRefusesToPayForItAgain() {
    setUp("theta,vertex_tide", MANAGED);
    automl.fail(PREDICTION);

    Command first = vertex.succeed("run");

    assertThat(first.out()).contains("PARTIAL", "batch-predict failed", "--resume");
    assertThat(leftovers()).singleElement().asString().contains("/models/");
    runId = (String) vertex.column("SELECT run_id FROM forecasts.v_published_runs").get(0);

    vertex.cloud.settle();
    Command rerun = vertex.run("run");
    assertThat(rerun.exit()).isEqualTo(2);
    assertThat(rerun.err()).contains("run --resume " + runId);

    assertThat(succeed("run", "--resume", runId).out())
        .contains("COMPLETED")
        .doesNotContain("does not show");
    assertThat(vertex.column("SELECT status FROM forecasts.v_published_runs WHERE is_current"))
        .containsExactly("COMPLETED");
    assertTrainings(1);
    assertThat(leftovers()).isEmpty();
  }

  @Test
  void givesUpOnlyTheNamedRunsPaidWork() {
    setUp("vertex_tide", MANAGED, "backtest.enabled=false");
    runId = prepare();
    succeed("branch", KEY, MODEL, "--step=train");
    vertex.succeed("prepare", "--run-key=other", "--set=run_name=other");
    succeed("branch", "--run-key=other", MODEL, "--step=train");
    assertThat(vertex.run("prepare", "--run-key=job-2").err()).contains("--abandon");

    succeed("cleanup", KEY, "--abandon");

    assertThat(automl.models())
        .singleElement()
        .matches(model -> model.getDisplayName().startsWith("other"));
    assertThat(bare("branch", KEY, MODEL).err()).contains("Start a new run");
    succeed("branch", "--run-key=other", MODEL);
    vertex.succeed("prepare", "--run-key=job-2");
  }
}
