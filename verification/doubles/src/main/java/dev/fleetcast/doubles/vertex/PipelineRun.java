package dev.fleetcast.doubles.vertex;

import static dev.fleetcast.doubles.vertex.Refusal.requireState;

import com.google.cloud.aiplatform.v1.CustomJob;
import com.google.cloud.aiplatform.v1.PipelineFailurePolicy;
import com.google.cloud.aiplatform.v1.PipelineJob;
import com.google.cloud.aiplatform.v1.PipelineState;
import com.google.cloud.aiplatform.v1.PipelineTaskDetail;
import com.google.cloud.aiplatform.v1.PipelineTaskDetail.State;
import com.google.common.collect.Lists;
import com.google.protobuf.Timestamp;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** One pipeline job as it runs: what its tasks share, and its cancellation. */
final class PipelineRun {
  /** What all runs share. The cache never expires. */
  record Services(
      Resources<PipelineJob> pipelineJobs,
      CustomJobs customJobs,
      GcsMount mount,
      Map<List<Object>, Kfp.Values> cache,
      List<Notification> notifications,
      InstantSource clock,
      Executor threads) {}

  static final String BILLING_LABEL = "vertex-ai-pipelines-run-billing-id";
  private static final Duration TASK_LIMIT = Duration.ofDays(7);

  private final Services services;
  private final PipelineJob job;
  private final Kfp.Pipeline pipeline;
  private final Set<String> liveJobs = new HashSet<>();
  private final Map<Long, PipelineTaskDetail> details = new TreeMap<>();
  private boolean cancelled;

  PipelineRun(Services services, PipelineJob job, Kfp.Pipeline pipeline) {
    this.services = services;
    this.job = job;
    this.pipeline = pipeline;
  }

  Services services() {
    return services;
  }

  /** As it was created. */
  PipelineJob job() {
    return job;
  }

  Kfp.Pipeline pipeline() {
    return pipeline;
  }

  void run() {
    update(
        started ->
            isPending(started)
                ? started.setStartTime(now()).setState(PipelineState.PIPELINE_STATE_RUNNING)
                : started);
    var root = new TaskDetail(this, Location.id(job.getName()), 0);
    Kfp.Values inputs = PipelineRules.inputs(job, pipeline);
    root.started(inputs);
    Outcome outcome =
        root.record(new DagRun(this, pipeline.getRoot().getDag(), inputs, root.id())::run);
    update(
        ended ->
            (outcome.succeeded() ? ended : ended.setError(outcome.error()))
                .setEndTime(now())
                .setState(PipelineState.valueOf("PIPELINE_STATE_" + outcome.state())));
  }

  synchronized void cancel() {
    update(
        live -> {
          requireState(
              !live.hasEndTime(), job.getName() + " has ended, so it cannot be cancelled.");
          return live.setState(PipelineState.PIPELINE_STATE_CANCELLING);
        });
    cancelled = true;
    liveJobs.forEach(services.customJobs()::stop);
  }

  synchronized boolean isCancelled() {
    return cancelled;
  }

  synchronized boolean hasFailedFast() {
    return job.getRuntimeConfig().getFailurePolicy()
            == PipelineFailurePolicy.PIPELINE_FAILURE_POLICY_FAIL_FAST
        && details.values().stream().anyMatch(task -> task.getState() == State.FAILED);
  }

  /** Runs a task's custom job to its end. Empty if this run was cancelled first. */
  Optional<CustomJob> runJob(CustomJob request, Consumer<String> onCreation) {
    String name;
    synchronized (this) {
      if (cancelled) {
        return Optional.empty();
      }
      name = services.customJobs().create(Location.of(job.getName()).name(), request).getName();
      liveJobs.add(name);
    }
    onCreation.accept(name);
    CustomJob ended = services.customJobs().stored.await(name, CustomJob::hasEndTime, TASK_LIMIT);
    synchronized (this) {
      liveJobs.remove(name);
    }
    return Optional.of(ended);
  }

  synchronized void show(PipelineTaskDetail task) {
    details.put(task.getTaskId(), task);
    // Vertex AI promises no order, so the first task is not listed first.
    var listed = Lists.reverse(List.copyOf(details.values()));
    update(
        shown ->
            shown.setJobDetail(
                shown.getJobDetail().toBuilder().clearTaskDetails().addAllTaskDetails(listed)));
  }

  Placeholders placeholders(TaskDetail task, Kfp.ExecutorInput input) {
    String uuid = job.getLabelsOrThrow(BILLING_LABEL);
    return new Placeholders(
        Placeholders.ofRun(job, uuid, task.name(), task.id()), input, services.mount());
  }

  Timestamp now() {
    return Protos.timestamp(services.clock().instant());
  }

  private static boolean isPending(PipelineJob.Builder job) {
    return job.getState() == PipelineState.PIPELINE_STATE_PENDING;
  }

  private void update(UnaryOperator<PipelineJob.Builder> change) {
    services
        .pipelineJobs()
        .update(job.getName(), old -> change.apply(old.toBuilder()).setUpdateTime(now()).build());
  }
}
