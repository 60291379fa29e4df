package dev.fleetcast.doubles.vertex;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.api.gax.rpc.FailedPreconditionException;
import com.google.api.gax.rpc.InvalidArgumentException;
import com.google.api.gax.rpc.PermissionDeniedException;
import com.google.cloud.aiplatform.v1.PipelineJob;
import com.google.cloud.aiplatform.v1.Schedule;
import com.google.cloud.aiplatform.v1.ScheduleServiceClient;
import com.google.cloud.aiplatform.v1.ScheduleServiceSettings;
import com.google.protobuf.util.FieldMaskUtil;
import com.google.protobuf.util.Timestamps;
import dev.fleetcast.doubles.Clients;
import dev.fleetcast.doubles.CloudDouble;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ScheduleTest extends VertexFixture {
  private ScheduleServiceClient client;
  private Schedule.Builder weekly;

  @BeforeEach
  void connect() throws IOException {
    client =
        ScheduleServiceClient.create(
            Clients.grpc(ScheduleServiceSettings.newBuilder(), vertex.grpcEndpoint()).build());
    weekly =
        Schedule.newBuilder()
            .setDisplayName("weekly")
            .setCron("TZ=Asia/Tokyo 0 6 * * 1")
            .setMaxConcurrentRunCount(1);
    weekly
        .getCreatePipelineJobRequestBuilder()
        .setParent(PARENT)
        .setPipelineJob(pipelineJob(definition(), "x"));
  }

  @AfterEach
  void disconnect() {
    client.close();
  }

  private String create() {
    return client.createSchedule(PARENT, weekly.build()).getName();
  }

  @Test
  void onlyTheLimitOnActiveRunsPreventsAnOverlap() {
    containers.hold("measure");
    String overlapping = create();
    weekly.setMaxConcurrentActiveRunCount(1);
    String guarded = create();

    assertThat(List.of(vertex.fire(overlapping), vertex.fire(overlapping)))
        .allMatch(Optional::isPresent);
    PipelineJob first = vertex.fire(guarded).orElseThrow();
    assertThat(vertex.fire(guarded)).isEmpty();
    containers.release();
    vertex.awaitPipelineJob(first.getName(), LIMIT);
    assertThat(vertex.fire(guarded).orElseThrow().getScheduleName()).isEqualTo(guarded);
    assertThat(client.getSchedule(guarded).getStartedRunCount()).isEqualTo(2);
  }

  @Test
  void aQueuedRunStartsWhenTheActiveOneEnds() {
    weekly.setMaxConcurrentActiveRunCount(1).setAllowQueueing(true);
    containers.hold("measure");
    String name = create();
    PipelineJob first = vertex.fire(name).orElseThrow();
    assertThat(vertex.fire(name)).isEmpty();
    containers.awaitRunning("measure", LIMIT).kill();
    containers.awaitRunning("measure", LIMIT).kill();
    vertex.awaitPipelineJob(first.getName(), LIMIT);

    containers.awaitRunning("measure", LIMIT);
    assertThat(vertex.pipelineJobs()).hasSize(2);
  }

  @Test
  void aScheduleIsPausedUpdatedResumedAndDeleted() throws Exception {
    String name = create();
    assertThat(Timestamps.toString(client.getSchedule(name).getNextRunTime()))
        .endsWith("T21:00:00Z");
    assertThatThrownBy(() -> client.resumeSchedule(name))
        .isInstanceOf(FailedPreconditionException.class);
    client.pauseSchedule(name);
    assertThat(vertex.fire(name)).isEmpty();

    var change =
        Schedule.newBuilder().setName(name).setCron("30 1 * * *").setMaxRunCount(1).build();
    Schedule updated =
        client.updateSchedule(change, FieldMaskUtil.fromString("cron,max_run_count,state"));
    assertThat(updated.getState()).isEqualTo(Schedule.State.PAUSED);
    assertThat(Timestamps.toString(updated.getNextRunTime())).endsWith("T01:30:00Z");
    assertThatThrownBy(
            () -> client.updateSchedule(change, FieldMaskUtil.fromString("display_name")))
        .hasMessageContaining("cannot be unset");

    client.resumeSchedule(name);
    assertThat(vertex.fire(name)).isPresent();
    assertThat(client.getSchedule(name).getState()).isEqualTo(Schedule.State.COMPLETED);
    client.deleteScheduleAsync(name).get();
    assertThat(client.listSchedules(PARENT).iterateAll()).isEmpty();
  }

  @Test
  void aFaultyScheduleOrCallerIsRefused() {
    for (String cron : List.of("weekly", "0 25 * * *", "0 0 6 * * 1", "TZ=Mars/Base 0 6 * * 1")) {
      assertThatThrownBy(() -> client.createSchedule(PARENT, weekly.clone().setCron(cron).build()))
          .isInstanceOf(InvalidArgumentException.class);
    }
    weekly.getCreatePipelineJobRequestBuilder().setPipelineJobId("fixed");
    assertThatThrownBy(this::create).hasMessageContaining("pipeline_job_id");
    cloud.deny("aiplatform.schedules.create", CloudDouble.PROJECT);
    assertThatThrownBy(this::create).isInstanceOf(PermissionDeniedException.class);
  }
}
