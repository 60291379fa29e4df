package dev.fleetcast.doubles.vertex;

import static java.util.Objects.requireNonNull;

import com.google.cloud.aiplatform.v1.PipelineTaskDetail;
import com.google.cloud.aiplatform.v1.PipelineTaskDetail.State;
import com.google.common.collect.Maps;
import com.google.protobuf.Struct;
import com.google.rpc.Code;
import java.util.Map;
import java.util.function.Supplier;

/** One task's entry in its job's details, kept up to date as the task goes. */
final class TaskDetail {
  private final PipelineRun run;
  private final PipelineTaskDetail.Builder entry;

  TaskDetail(PipelineRun run, String name, long parentId) {
    this.run = run;
    entry =
        PipelineTaskDetail.newBuilder()
            .setTaskId(Resources.newId())
            .setParentTaskId(parentId)
            .setTaskName(name)
            .setCreateTime(run.now());
  }

  long id() {
    return entry.getTaskId();
  }

  String name() {
    return entry.getTaskName();
  }

  /** Does the task's work, and records how it ended, a refusal included. */
  Outcome record(Supplier<Outcome> work) {
    Outcome outcome;
    try {
      outcome = work.get();
    } catch (RuntimeException e) {
      outcome = Outcome.of(Refusal.error(e));
    }
    if (outcome.error().getCode() != Code.OK_VALUE) {
      entry.setError(outcome.error());
    }
    addParameters("output:", outcome.outputs());
    entry.putAllOutputs(artifacts(outcome.outputs()));
    run.show(entry.setState(outcome.state()).setEndTime(run.now()).build());
    return outcome;
  }

  void started(Kfp.Values inputs) {
    addParameters("input:", inputs);
    entry.putAllInputs(artifacts(inputs));
    run.show(entry.setState(State.RUNNING).setStartTime(run.now()).build());
  }

  void attempted(String customJob) {
    var container = entry.getExecutorDetailBuilder().getContainerDetailBuilder();
    if (!container.getMainJob().isEmpty()) {
      container.addFailedMainJobs(container.getMainJob());
    }
    container.setMainJob(customJob);
    run.show(entry.build());
  }

  private void addParameters(String prefix, Kfp.Values values) {
    Struct.Builder metadata = entry.getExecutionBuilder().getMetadataBuilder();
    values
        .getParameterValuesMap()
        .forEach((name, value) -> metadata.putFields(prefix + name, value));
  }

  private static Map<String, PipelineTaskDetail.ArtifactList> artifacts(Kfp.Values values) {
    return Maps.transformEntries(
        values.getArtifactsMap(),
        (name, artifacts) -> {
          var list = PipelineTaskDetail.ArtifactList.newBuilder();
          for (Kfp.Artifacts.Artifact artifact : requireNonNull(artifacts).getArtifactsList()) {
            list.addArtifactsBuilder()
                .setName(artifact.getName())
                .setDisplayName(name)
                .setUri(artifact.getUri())
                .setSchemaTitle(artifact.getType().getSchemaTitle())
                .setSchemaVersion(artifact.getType().getSchemaVersion())
                .setMetadata(artifact.getMetadata());
          }
          return list.build();
        });
  }
}
