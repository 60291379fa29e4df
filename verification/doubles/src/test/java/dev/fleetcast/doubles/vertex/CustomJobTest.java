package dev.fleetcast.doubles.vertex;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.api.gax.rpc.FailedPreconditionException;
import com.google.api.gax.rpc.InvalidArgumentException;
import com.google.api.gax.rpc.NotFoundException;
import com.google.api.gax.rpc.UnavailableException;
import com.google.cloud.aiplatform.v1.CustomJob;
import com.google.cloud.aiplatform.v1.JobServiceClient;
import com.google.cloud.aiplatform.v1.JobServiceSettings;
import com.google.cloud.aiplatform.v1.JobState;
import com.google.cloud.aiplatform.v1.ListCustomJobsRequest;
import com.google.common.collect.Lists;
import com.google.gson.JsonParser;
import dev.fleetcast.doubles.Call;
import dev.fleetcast.doubles.Clients;
import dev.fleetcast.doubles.Fault;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CustomJobTest extends VertexFixture {
  private static final String IS_PRIMARY =
      "echo \"$CLUSTER_SPEC\" | grep -q '\"type\":\"workerpool0\"'";

  private JobServiceClient client;

  @BeforeEach
  void connect() throws IOException {
    client =
        JobServiceClient.create(
            Clients.grpc(JobServiceSettings.newBuilder(), vertex.grpcEndpoint()).build());
  }

  @AfterEach
  void disconnect() {
    client.close();
  }

  private static CustomJob.Builder job(String script, int... replicas) {
    var job = CustomJob.newBuilder().setDisplayName("job").putLabels("team", "a");
    for (int count : replicas) {
      var pool = job.getJobSpecBuilder().addWorkerPoolSpecsBuilder().setReplicaCount(count);
      pool.getMachineSpecBuilder().setMachineType("n1-standard-4");
      pool.getContainerSpecBuilder().setImageUri("shell").addArgs(script);
    }
    return job;
  }

  private String create(CustomJob.Builder job) {
    return client.createCustomJob(PARENT, job.build()).getName();
  }

  private CustomJob ended(String name) {
    vertex.awaitCustomJob(name, LIMIT);
    return client.getCustomJob(name);
  }

  @Test
  void thePrimarysExitEndsTheJobAndStopsTheWorkers() {
    String name = create(job(IS_PRIMARY + " || exec sleep 60", 1, 2));

    assertThat(ended(name).getState()).isEqualTo(JobState.JOB_STATE_SUCCEEDED);
    assertThat(containers.all())
        .map(Container::toString)
        .containsExactly(
            "job workerpool1-1 (exit 143)",
            "job workerpool1-0 (exit 143)",
            "job workerpool0-0 (exit 0)");
    Map<String, String> environment = containers.all().get(0).environment();
    assertThat(name)
        .endsWith("/" + environment.get("CLOUD_ML_JOB_ID"))
        .startsWith("projects/" + environment.get("CLOUD_ML_PROJECT_ID"));
    var spec = JsonParser.parseString(environment.get("CLUSTER_SPEC")).getAsJsonObject();
    assertThat(spec.get("task")).isEqualTo(JsonParser.parseString("{type: workerpool1, index: 1}"));
    assertThat(spec.getAsJsonObject("cluster").getAsJsonArray("workerpool1")).hasSize(2);
  }

  @Test
  void aWorkersFailureFailsTheJob() {
    CustomJob job = ended(create(job(IS_PRIMARY + " && exec sleep 60; exit 3", 1, 1)));

    assertThat(job.getState()).isEqualTo(JobState.JOB_STATE_FAILED);
    assertThat(job.getError().getMessage()).contains("workerpool1-0", "status of 3");
    assertThat(containers.all()).hasSize(2);
    assertThat(containers.running()).isEmpty();
  }

  @Test
  void aCrashEarnsThreeRetries() {
    assertThat(ended(create(job("exit 139", 1))).getState()).isEqualTo(JobState.JOB_STATE_FAILED);
    assertThat(containers.all()).hasSize(4);
  }

  @Test
  void aPreemptedReplicaStartsAgain() {
    containers.hold("job");
    String name = create(job("true", 1));
    containers.awaitRunning("job", LIMIT).preempt();
    containers.release();

    assertThat(ended(name).getState()).isEqualTo(JobState.JOB_STATE_SUCCEEDED);
    assertThat(containers.all())
        .map(container -> container.exitCode().orElseThrow())
        .containsExactly(137, 0);
  }

  @Test
  void cancellingSendsSigtermAndOnlyThenMayAJobBeDeleted() throws Exception {
    String name = create(job("trap 'echo stopping; exit 0' TERM; sleep 60 & echo ready; wait", 1));
    Container container = containers.awaitRunning("job", LIMIT);
    while (container.log().isEmpty()) {
      Thread.sleep(20);
    }
    assertThatThrownBy(() -> client.deleteCustomJobAsync(name).get())
        .hasCauseInstanceOf(FailedPreconditionException.class);
    client.cancelCustomJob(name);

    assertThat(ended(name).getState()).isEqualTo(JobState.JOB_STATE_CANCELLED);
    assertThat(container.log()).isEqualTo("ready\nstopping\n");
    assertThatThrownBy(() -> client.cancelCustomJob(name))
        .isInstanceOf(FailedPreconditionException.class);
    client.deleteCustomJobAsync(name).get();
    assertThatThrownBy(() -> client.getCustomJob(name)).isInstanceOf(NotFoundException.class);
  }

  @Test
  void aJobTimesOutByTheSharedClock() {
    String name = create(job("exec sleep 60", 1));
    cloud.clock().advance(Duration.ofDays(7));

    assertThat(ended(name).getError().getMessage()).contains("timed out");
  }

  @Test
  void aJobWhoseReplyWasLostIsFoundByItsLabel() {
    create(job("true", 1));
    cloud.faults().next(1, Call.CUSTOM_JOB_CREATE, Fault.LOST_REPLY);
    assertThatThrownBy(() -> create(job("true", 1).setDisplayName("lost").putLabels("run", "r1")))
        .isInstanceOf(UnavailableException.class);

    assertThat(list("labels.run=r1")).containsExactly("lost");
    assertThat(list("labels.team:* AND NOT display_name:\"lo*\"")).containsExactly("job");
    assertThat(list("display_name=job OR display_name=lost AND labels.run=\"r1\""))
        .containsExactly("lost");
    assertThat(list("create_time>\"2020-01-01T00:00:00Z\"")).containsExactly("lost", "job");
    assertThatThrownBy(() -> list("colour=red")).isInstanceOf(InvalidArgumentException.class);
  }

  private List<String> list(String filter) {
    var request =
        ListCustomJobsRequest.newBuilder().setParent(PARENT).setFilter(filter).setPageSize(1);
    return Lists.newArrayList(client.listCustomJobs(request.build()).iterateAll()).stream()
        .map(CustomJob::getDisplayName)
        .toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "replicaCount":"1" | "replicaCount":"1"                                | JOB_STATE_PENDING
          "replicaCount":"1" | "replicaCount":"2"                                | exactly one replica
          "replicaCount"     | "replicas"                                        | Cannot find field: replicas
          "displayName":"job", | ''                                              | CustomJob.display_name
          "team"             | "Team"                                            | invalid characters
          n1-standard-4      | n1-standard-2                                     | is not supported
          n1-standard-4      | g2-standard-4                                     | do not go together
          n1-standard-4"     | n1-standard-4","acceleratorType":"NVIDIA_L4","acceleratorCount":1 | do not go together
          n1-standard-4"     | g2-standard-4","acceleratorType":"NVIDIA_L4","acceleratorCount":1 | JOB_STATE_PENDING
          "jobSpec":{        | "jobSpec":{"network":"default",                   | PROJECT_NUMBER
          "jobSpec":{        | "jobSpec":{"scheduling":{"strategy":"CHEAP"},     | Invalid enum value
          """)
  void restRequestsAreParsedStrictly(String from, String to, String expected) throws Exception {
    var request =
        HttpRequest.newBuilder(
                URI.create(vertex.restEndpoint() + "/v1/" + PARENT + "/customJobs?alt=json"))
            .POST(
                HttpRequest.BodyPublishers.ofString(Protos.json(job("true", 1)).replace(from, to)));
    var reply =
        HttpClient.newHttpClient().send(request.build(), HttpResponse.BodyHandlers.ofString());

    assertThat(reply.body()).contains(expected);
    assertThat(reply.statusCode()).isEqualTo(vertex.customJobs().isEmpty() ? 400 : 200);
  }
}
