package dev.fleetcast.pipeline.kfp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetcast.engine.Json;
import dev.fleetcast.pipeline.Deployments;
import dev.fleetcast.pipeline.ForecastPipeline;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.node.ObjectNode;

class SpecValidatorTest {
  /** Each row damages a valid spec in one place. TASKS stands for the forecast group's tasks. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      /pipelineInfo/name | "Sales" | "Sales" is not a valid name
      TASKS/train/componentRef/name | "comp-gone" | component comp-gone is missing
      TASKS/train/componentRef/name | "comp-forecast" | comp-forecast contains itself
      TASKS/train/dependentTasks | ["cleanup"] | waits for cleanup, which is not beside it
      TASKS/prepare/dependentTasks | ["publish"] | prepare waits for itself
      TASKS/train/cachingOptions/enableCache | true | train is cached
      TASKS/prepare/inputs | {} | input horizon is not given
      TASKS/prepare/inputs/parameters/extra | {} | input extra is not declared
      TASKS/prepare/inputs/parameters/horizon/componentInputParameter | "horizon" | horizon has no source
      TASKS/prepare/inputs/parameters/horizon/componentInputParameter | "pipelinechannel--as_of" | horizon has no source
      TASKS/prepare/inputs/parameters/horizon | {"runtimeValue": {"constant": "7"}} | horizon has no source
      TASKS/require-completed/inputs/parameters/status/taskOutputParameter/outputParameterKey | "state" | status has no source
      TASKS/require-completed/dependentTasks | ["train"] | status has no source
      /root/dag/tasks/cleanup/triggerPolicy | {} | final_status has no source
      /root/dag/tasks/forecast/retryPolicy | {"maxRetryCount": 1} | cannot be retried
      /root/inputDefinitions/parameters/horizon/defaultValue | 2.5 | the default of horizon
      /components/comp-train/executorLabel | "exec-gone" | executor exec-gone is missing
      /components/comp-train | {} | needs either tasks or an executor
      /deploymentSpec/executors/exec-train/container/args | ["-h={{$.inputs.parameters['horizon']}}"] | nothing fills
      /deploymentSpec/executors/exec-train/container/args | ["{{$.pipeline_job_uuid_placeholder}}"] | nothing fills
      /deploymentSpec/executors/exec-train/container/command | ["{{$.pipeline_job_uuid}"] | nothing fills
      """)
  void findsEachKindOfDamage(String place, String value, String problem) {
    ObjectNode spec =
        new ForecastPipeline(Deployments.with("cloud.notify_emails=ops@example.com")).toJson();
    JsonPointer pointer =
        JsonPointer.compile(place.replace("TASKS", "/components/comp-forecast/dag/tasks"));
    spec.withObject(pointer.head())
        .set(pointer.last().getMatchingProperty(), Json.MAPPER.readTree(value));
    assertThat(SpecValidator.problems(spec)).anyMatch(found -> found.contains(problem));
  }

  @Test
  void guardsEverythingThatTheBuildersWrite() {
    Task task =
        Task.of(
            "a",
            new Task.Container(
                "image",
                List.of(),
                List.of(Parameter.of("x", Parameter.Type.STRING).placeholder())));
    assertThatThrownBy(new Pipeline("p", "", "gs://b", List.of(), List.of(task))::toJson)
        .hasMessageContaining("nothing fills");
    assertThatThrownBy(new Pipeline("p", "", "gs://b", List.of(), List.of(task, task))::toJson)
        .hasMessageContaining("Two tasks");
  }
}
