package dev.fleetcast.doubles.vertex;

import static dev.fleetcast.doubles.vertex.Refusal.require;

import com.google.cloud.aiplatform.v1.CreatePipelineJobRequest;
import com.google.cloud.aiplatform.v1.PipelineJob;
import com.google.cloud.aiplatform.v1.PipelineState;
import com.google.protobuf.Timestamp;
import dev.fleetcast.doubles.CloudDouble;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;

/** The pipeline jobs. */
final class PipelineJobs {
  final Resources<PipelineJob> stored =
      new Resources<>(
          "pipelineJobs",
          "pipeline_name",
          "display_name",
          "pipeline_job_user_id",
          "schedule_name",
          "state",
          "create_time",
          "update_time",
          "end_time",
          "labels");

  private final Map<String, PipelineRun> runs = new ConcurrentHashMap<>();
  private final PipelineRun.Services services;
  final AutoMl autoMl;

  PipelineJobs(CloudDouble cloud, CustomJobs customJobs, GcsMount mount, Executor threads) {
    autoMl = new AutoMl(cloud, stored, threads);
    services =
        new PipelineRun.Services(
            stored,
            customJobs,
            mount,
            new ConcurrentHashMap<>(),
            new CopyOnWriteArrayList<>(),
            cloud.clock(),
            threads);
  }

  PipelineJob create(CreatePipelineJobRequest request) {
    return Workflows.isWorkflow(request.getPipelineJob())
        ? new Workflows(autoMl).create(request)
        : create(request, "", () -> {});
  }

  synchronized PipelineJob create(
      CreatePipelineJobRequest request, String schedule, Runnable onEnd) {
    Location location = Location.of(request.getParent());
    Kfp.Pipeline pipeline = PipelineRules.check(request.getPipelineJob(), location);
    String id = request.getPipelineJobId();
    require(id.matches("|[a-z][a-z0-9-]{0,126}"), "'" + id + "' is not a pipeline job id.");
    String pipelineName = pipeline.getPipelineInfo().getName();
    long uuid = Resources.newId();
    Timestamp now = Protos.timestamp(services.clock().instant());
    var job =
        Protos.withoutOutputFields(request.getPipelineJob().toBuilder())
            .setName(
                stored.name(request.getParent(), id.isEmpty() ? pipelineName + "-" + uuid : id))
            .putLabels(PipelineRun.BILLING_LABEL, String.valueOf(uuid))
            .setScheduleName(schedule)
            .setState(PipelineState.PIPELINE_STATE_PENDING)
            .setCreateTime(now)
            .setUpdateTime(now);
    job.getJobDetailBuilder()
        .getPipelineContextBuilder()
        .setName(location.name() + "/metadataStores/default/contexts/" + pipelineName);
    if (job.getServiceAccount().isEmpty()) {
      job.setServiceAccount(location.number() + "-compute@developer.gserviceaccount.com");
    }
    var run = new PipelineRun(services, stored.add(job.build()), pipeline);
    runs.put(job.getName(), run);
    services
        .threads()
        .execute(
            () -> {
              run.run();
              onEnd.run();
            });
    return run.job();
  }

  /** Stops the tasks' own containers. Jobs that a task has launched are that task's to cancel. */
  synchronized void cancel(String name) {
    PipelineRun run = runs.get(stored.get(name).getName());
    if (run == null) {
      autoMl.workflows.cancel(name);
    } else {
      run.cancel();
    }
  }

  List<Notification> notifications() {
    return List.copyOf(services.notifications());
  }
}
