package dev.fleetcast.cloud;

import static dev.fleetcast.cloud.TestVertex.WORKERS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetcast.doubles.Call;
import dev.fleetcast.doubles.Fault;
import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Submit, status, cancel and schedule. Containers are held, so no process starts. */
class OperatingTest extends VertexFixture {
  @BeforeEach
  void holdEverything() {
    vertex.containers.hold(".*");
  }

  @ParameterizedTest
  @EnumSource(names = {"LOST_REPLY", "UNAVAILABLE"})
  void startsEachThingOnceWhenACreateIsNotAnswered(Fault fault) {
    Stream.of(Call.PIPELINE_JOB_CREATE, Call.CUSTOM_JOB_CREATE, Call.SCHEDULE_CREATE)
        .forEach(create -> vertex.cloud.services.faults().next(1, create, fault));
    String pipeline = vertex.submit();
    String job = vertex.submit("--job");
    vertex.succeed("schedule create", "--cron=0 6 * * 1");

    assertThat(vertex.cloud.services.faults().struck()).hasSize(3);
    assertThat(vertex.service.pipelineJobs())
        .singleElement()
        .matches(made -> made.getName().endsWith("/" + pipeline));
    assertThat(vertex.trainingJobs())
        .singleElement()
        .matches(made -> made.getName().endsWith("/" + job));
    assertThat(vertex.service.schedules()).hasSize(1);
  }

  @Test
  void joinsANamedSubmissionButNoOther() {
    assertThat(vertex.submit("--id=monday"))
        .isEqualTo(vertex.submit("--id=monday"))
        .isNotEqualTo(vertex.submit());
    assertThat(vertex.submit("--job", "--id=monday"))
        .isEqualTo(vertex.submit("--job", "--id=monday"))
        .isNotEqualTo(vertex.submit("--job"));
    assertThat(vertex.service.pipelineJobs()).hasSize(2);
    assertThat(vertex.trainingJobs()).hasSize(2);
  }

  @Test
  void listsAndCancelsOnlyWhatItIsAskedTo() {
    String ours = vertex.submit("--job");
    String other = vertex.submit("--job", "--set=run_name=other");
    vertex
        .cloud
        .services
        .faults()
        .next(2, Call.VERTEX_GET, Fault.UNAVAILABLE)
        .next(1, Call.VERTEX_UPDATE, Fault.LOST_REPLY);
    assertThat(vertex.succeed("status").out()).contains(ours).doesNotContain(other);

    assertThat(vertex.succeed("cancel", "--id", ours).out()).contains("Cancelling the job " + ours);
    Command waited = vertex.run("status", "--id", ours, "--wait");
    assertThat(waited.exit()).isEqualTo(1);
    assertThat(waited.err()).contains("ended as CANCELLED", "/training/" + ours);
    assertThat(vertex.succeed("cancel", "--id", ours).out()).contains("CANCELLED already");
    assertThat(vertex.service.unfinishedJobs()).singleElement().asString().endsWith(other);
  }

  @Test
  void takesAScheduleThroughItsLife() {
    assertThat(
            vertex.succeed("schedule create", "--cron=0 6 * * 1", "--time-zone=Europe/Paris").out())
        .contains(WORKERS, "ACTIVE", "TZ=Europe/Paris 0 6 * * 1");
    assertThat(vertex.run("schedule create", "--cron=0 7 * * 1").err()).contains("exists already");
    String schedule = vertex.service.schedules().get(0).getName();

    vertex.succeed("schedule pause");
    assertThat(vertex.succeed("schedule pause").out()).contains("PAUSED");
    assertThat(vertex.service.fire(schedule)).isEmpty();

    vertex.configure("data.horizon=9");
    assertThat(vertex.succeed("schedule update").out()).contains("PAUSED", "0 6 * * 1");
    vertex.succeed("schedule update", "--cron=30 5 * * 2");
    vertex.succeed("schedule resume");
    assertThat(vertex.succeed("schedule list").out()).contains("ACTIVE", "TZ=UTC 30 5 * * 2");
    assertThat(vertex.service.fire(schedule)).isPresent();
    assertThat(vertex.containers.awaitRunning("prepare", TestVertex.LIMIT).command())
        .contains("--field=data.horizon=9", "--scheduled=true");
    assertThat(vertex.service.fire(schedule)).as("runs must not overlap").isEmpty();

    vertex.cloud.services.faults().next(1, Call.VERTEX_UPDATE, Fault.LOST_REPLY);
    vertex.succeed("schedule delete");
    assertThat(vertex.service.schedules()).isEmpty();
    assertThat(vertex.run("schedule resume").err()).contains("There is no schedule " + WORKERS);
  }

  @Test
  void leavesTheChecksForUnattendedRunsOffForAPerson() {
    vertex.submit();
    assertThat(vertex.containers.awaitRunning("prepare", TestVertex.LIMIT).command())
        .contains("--scheduled=false");
  }

  @Test
  void launchesWithTheMachinesOfItsOwnKeyWhenItJoinsAnEarlierRun() {
    vertex.cloud.createSource(Panels.daily(6, 40));
    vertex.configure(
        "data.snapshot_millis="
            + vertex.cloud.services.clock().instant().minusSeconds(60).toEpochMilli());
    String run =
        vertex
            .succeed("prepare", "--run-key=first", "--set=compute.machine_type=n2-standard-4")
            .out();
    assertThat(
            vertex
                .succeed("prepare", "--run-key=second", "--set=compute.machine_type=n2-highmem-16")
                .out())
        .isEqualTo(run);

    vertex.containers.fail(WORKERS, 1);
    Command launch =
        Command.run(
            vertex.cloud.arguments(
                "launch", "--run-key=second", "--store=gs://runs/fleetcast", "--pipeline=p"));
    assertThat(launch.err()).contains("ended as FAILED");
    assertThat(
            vertex
                .trainingJobs()
                .get(0)
                .getJobSpec()
                .getWorkerPoolSpecs(0)
                .getMachineSpec()
                .getMachineType())
        .isEqualTo("n2-highmem-16");
  }

  @Test
  void explainsADenialAndAMissingRun() {
    vertex.cloud.services.deny("aiplatform.pipelineJobs.create", "test-project");
    Command denied = vertex.run("submit");
    assertThat(denied.exit()).isEqualTo(2);
    assertThat(denied.err()).contains("aiplatform.pipelineJobs.create", "roles/aiplatform.user");
    assertThat(vertex.run("status", "--id=123").err())
        .contains("Cannot read 123", "Check the name");
  }

  @Test
  @Tag("slow")
  void aBareJobPublishesWhatAFileRunDoes() throws IOException {
    vertex.containers.release();
    vertex.cloud.createSource(Panels.daily(6, 40));
    vertex.succeed("submit", "--job", "--wait", "--set=compute.workers=2");
    assertThat(vertex.forecasts()).isEqualTo(vertex.forecastsOfFile(Panels.daily(6, 40)));
  }
}
