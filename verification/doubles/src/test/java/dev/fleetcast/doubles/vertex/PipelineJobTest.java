package dev.fleetcast.doubles.vertex;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import com.google.api.gax.rpc.AlreadyExistsException;
import com.google.api.gax.rpc.InvalidArgumentException;
import com.google.cloud.aiplatform.v1.PipelineFailurePolicy;
import com.google.cloud.aiplatform.v1.PipelineJob;
import com.google.cloud.aiplatform.v1.PipelineServiceClient;
import com.google.cloud.aiplatform.v1.PipelineServiceSettings;
import com.google.cloud.aiplatform.v1.PipelineState;
import com.google.cloud.aiplatform.v1.PipelineTaskDetail;
import com.google.cloud.aiplatform.v1.PipelineTaskDetail.State;
import com.google.common.collect.Maps;
import com.google.protobuf.util.Values;
import dev.fleetcast.doubles.Clients;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PipelineJobTest extends VertexFixture {
  private PipelineServiceClient client;

  @BeforeEach
  void connect() throws IOException {
    client =
        PipelineServiceClient.create(
            Clients.grpc(PipelineServiceSettings.newBuilder(), vertex.grpcEndpoint()).build());
  }

  @AfterEach
  void disconnect() {
    client.close();
  }

  private String create(PipelineJob.Builder job, String id) {
    return client.createPipelineJob(PARENT, job.build(), id).getName();
  }

  private PipelineJob run(PipelineJob.Builder job, String id) {
    vertex.awaitPipelineJob(create(job, id), LIMIT);
    return client.getPipelineJob(PARENT + "/pipelineJobs/" + id);
  }

  private static Map<String, PipelineTaskDetail> tasks(PipelineJob job) {
    return Maps.uniqueIndex(
        job.getJobDetail().getTaskDetailsList(), PipelineTaskDetail::getTaskName);
  }

  private static Map<String, State> states(PipelineJob job) {
    return Maps.transformValues(tasks(job), PipelineTaskDetail::getState);
  }

  @Test
  void valuesPassFromTaskToTaskAsData() throws IOException {
    PipelineJob job = run(pipelineJob(definition(), "{{$}} $1"), "first");

    assertThat(job.getState())
        .as(job + containers.logs())
        .isEqualTo(PipelineState.PIPELINE_STATE_SUCCEEDED);
    assertThat(containers.all()).map(Container::name).containsExactly("measure", "report", "exit");
    assertThat(named("report").get(0).log()).isEqualTo("{{$}} $1 first=8 letters\n");
    var scores = tasks(job).get("report").getOutputsOrThrow("scores").getArtifacts(0);
    assertThat(scores.getMetadata().getFieldsOrThrow("wape")).isEqualTo(Values.of(0.5));
    assertThat(scores.getUri()).startsWith("gs://bucket/root/");
    assertThat(
            tasks(job)
                .get("measure")
                .getExecution()
                .getMetadata()
                .getFieldsOrThrow("output:length"))
        .isEqualTo(Values.of(8));
    assertThat(vertex.notifications())
        .containsExactly(new Notification(List.of("ops@example.com"), "SUCCEEDED", job.getName()));
    assertThatThrownBy(() -> create(pipelineJob(definition(), "x"), "first"))
        .isInstanceOf(AlreadyExistsException.class);
  }

  @Test
  void aFalseConditionSkipsItsTaskAndOneFailureIsRetried() throws IOException {
    containers.failAfterWork("measure", 1);
    PipelineJob job = run(pipelineJob(definition(), "abc"), "short");

    assertThat(states(job))
        .contains(entry("report", State.NOT_TRIGGERED), entry("short", State.SUCCEEDED));
    assertThat(
            tasks(job)
                .get("measure")
                .getExecutorDetail()
                .getContainerDetail()
                .getFailedMainJobsList())
        .hasSize(1);
  }

  @Test
  void aFailureReachesTheExitTaskAndStillFailsTheJob() throws IOException {
    containers.fail("measure", 2);
    PipelineJob job = run(pipelineJob(definition(), "hello"), "failing");

    assertThat(job.getState()).isEqualTo(PipelineState.PIPELINE_STATE_FAILED);
    assertThat(states(job))
        .contains(entry("report", State.NOT_TRIGGERED), entry("exit", State.SUCCEEDED));
    assertThat(named("exit").get(0).log()).contains("\"state\":\"FAILED\"", "[measure]");
  }

  @Test
  void failingFastStartsNoExitTask() throws IOException {
    containers.fail("report", 1);
    var job = pipelineJob(definition(), "hello");
    job.getRuntimeConfigBuilder()
        .setFailurePolicy(PipelineFailurePolicy.PIPELINE_FAILURE_POLICY_FAIL_FAST);

    assertThat(states(run(job, "fast"))).contains(entry("exit", State.NOT_TRIGGERED));
  }

  @Test
  void anOutputThatIsNotWrittenFailsItsTask() throws IOException {
    PipelineJob job =
        run(pipelineJob(definition().replace("echo ${#0} >", "echo "), "x"), "silent");

    assertThat(tasks(job).get("measure").getError().getMessage()).contains("did not write");
  }

  @Test
  void cancellingStartsNoExitTask() throws IOException {
    containers.hold("report");
    String name = create(pipelineJob(definition(), "hello"), "");
    containers.awaitRunning("report", LIMIT);
    assertThat(vertex.unfinishedJobs()).hasSize(2);
    client.cancelPipelineJob(name);

    assertThat(vertex.awaitPipelineJob(name, LIMIT).getState())
        .isEqualTo(PipelineState.PIPELINE_STATE_CANCELLED);
    assertThat(named("exit")).isEmpty();
    assertThat(vertex.notifications()).isEmpty();
    assertThat(vertex.unfinishedJobs()).isEmpty();
  }

  @Test
  void onlyATaskThatAllowsCachingIsSkippedOnTheSameInputs() throws IOException {
    String caching = definition().replace("\"enableCache\": false", "\"enableCache\": true");
    run(pipelineJob(caching, "hello"), "a");

    assertThat(states(run(pipelineJob(caching, "hello"), "b")))
        .contains(entry("measure", State.SKIPPED), entry("report", State.SUCCEEDED));
    assertThat(states(run(pipelineJob(caching, "other"), "c")))
        .contains(entry("measure", State.SUCCEEDED));
    assertThat(states(run(pipelineJob(definition(), "hello"), "d")))
        .contains(entry("measure", State.SUCCEEDED));
  }

  @Test
  void parametersAndIdsAreChecked() throws IOException {
    var job = pipelineJob(definition(), "x");
    assertThatThrownBy(() -> create(job, "Upper")).hasMessageContaining("not a pipeline job id");
    job.getRuntimeConfigBuilder().putParameterValues("limit", Values.of("3"));
    assertThatThrownBy(() -> create(job, "")).hasMessageContaining("'limit' is a NUMBER_INTEGER");
    job.getRuntimeConfigBuilder().clearParameterValues();
    assertThatThrownBy(() -> create(job, "")).hasMessageContaining("'word' has no value");
    job.getRuntimeConfigBuilder().putParameterValues("colour", Values.of("red"));
    assertThatThrownBy(() -> create(job, "")).hasMessageContaining("'colour' is not among");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          "retryPolicy"                  | "retries"                                  | Cannot find field: retries
          "args": ["printf               | "arguments": ["printf                      | Cannot find field: arguments
          "executorLabel": "exit"        | "executorLabel": "gone"                    | executor 'gone'
          ["measure"]                    | ["gone"]                                   | task 'gone'
          "cachingOptions"               | "dependentTasks": ["report"], "cachingOptions" | cycle
          "componentRef": {"name": "body"} | "retryPolicy": {}, "componentRef": {"name": "body"} | cannot be retried
          "text": {"parameterType": "STRING" | "text": {"parameterType": "LIST"       | is given a STRING
          "outputParameterKey": "length" | "outputParameterKey": "width"              | output 'width'
          parameters['text']             | parameters['gone']                         | 'gone' is not among
          pipeline_job_name              | pipeline_job_name_placeholder              | The placeholder
          ) > int(                       | ) >> int(                                  | Invalid condition
          ALL_UPSTREAM_TASKS_COMPLETED   | ALL_UPSTREAM_TASKS_SUCCEEDED               | Only an exit task
          system.Metrics                 | system.Scores                              | Unknown artifact type
          """)
  void aFaultyDefinitionIsRefused(String from, String to, String expected) {
    assertThatThrownBy(() -> create(pipelineJob(definition().replace(from, to), "x"), ""))
        .isInstanceOf(InvalidArgumentException.class)
        .hasMessageContaining(expected);
  }
}
