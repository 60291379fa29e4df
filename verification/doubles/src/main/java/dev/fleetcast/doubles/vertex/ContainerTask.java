package dev.fleetcast.doubles.vertex;

import com.google.cloud.aiplatform.v1.ContainerSpec;
import com.google.cloud.aiplatform.v1.CustomJob;
import com.google.cloud.aiplatform.v1.PipelineJob;
import com.google.cloud.aiplatform.v1.PipelineTaskDetail.State;
import java.util.List;
import java.util.Optional;

/** A pipeline task that runs a container: from the cache, or as one custom job an attempt. */
record ContainerTask(PipelineRun pipelineRun, Kfp.Task task, Kfp.Values inputs, TaskDetail detail) {
  private static final String DEFAULT_MACHINE = "e2-standard-4";

  Outcome run() {
    Kfp.Pipeline pipeline = pipelineRun.pipeline();
    Kfp.Component component = PipelineRules.component(pipeline, task);
    Kfp.Deployment.Program program = PipelineRules.program(pipeline, component);
    PipelineRun.Services services = pipelineRun.services();
    // The container counts as written: a placeholder for the run does not make it new.
    List<Object> key =
        List.of(
            pipeline.getPipelineInfo().getName(),
            inputs,
            component.getOutputDefinitions(),
            program);
    Kfp.Values cached = services.cache().get(key);
    if (cached != null && task.getCachingOptions().getEnableCache()) {
      return Outcome.of(State.SKIPPED, cached);
    }
    if (Notification.isSentBy(program)) {
      services.notifications().add(Notification.of(inputs));
      return Outcome.of(State.SUCCEEDED, Kfp.Values.getDefaultInstance());
    }
    TaskFiles files = files(component);
    Outcome outcome =
        attempts(
            pipelineRun.placeholders(detail, files.executorInput(inputs)).container(program),
            files);
    if (outcome.succeeded()) {
      services.cache().put(key, outcome.outputs());
    }
    return outcome;
  }

  /** The back-off between attempts takes no time here. */
  private Outcome attempts(ContainerSpec container, TaskFiles files) {
    int retries = task.getRetryPolicy().getMaxRetryCount();
    Outcome outcome;
    do {
      Optional<CustomJob> ended = pipelineRun.runJob(customJob(container), detail::attempted);
      if (ended.isEmpty()) {
        return Outcome.CANCELLED;
      }
      outcome =
          ended.get().hasError()
              ? Outcome.of(ended.get().getError())
              : Outcome.of(State.SUCCEEDED, files.collect());
    } while (outcome.state() == State.FAILED && retries-- > 0);
    return outcome;
  }

  private TaskFiles files(Kfp.Component component) {
    PipelineJob job = pipelineRun.job();
    Location location = Location.of(job.getName());
    String folder =
        String.join(
            "/",
            job.getRuntimeConfig().getGcsOutputDirectory().replaceFirst("/$", ""),
            location.number(),
            Location.id(job.getName()),
            detail.name() + "_" + detail.id());
    return new TaskFiles(
        component.getOutputDefinitions(), folder, location, pipelineRun.services().mount());
  }

  private CustomJob customJob(ContainerSpec container) {
    PipelineJob parent = pipelineRun.job();
    var job =
        CustomJob.newBuilder().setDisplayName(detail.name()).putAllLabels(parent.getLabelsMap());
    if (parent.hasEncryptionSpec()) {
      job.setEncryptionSpec(parent.getEncryptionSpec());
    }
    job.getJobSpecBuilder()
        .setServiceAccount(parent.getServiceAccount())
        .setNetwork(parent.getNetwork())
        .addWorkerPoolSpecsBuilder()
        .setReplicaCount(1)
        .setContainerSpec(container)
        .getMachineSpecBuilder()
        .setMachineType(DEFAULT_MACHINE);
    return job.build();
  }
}
