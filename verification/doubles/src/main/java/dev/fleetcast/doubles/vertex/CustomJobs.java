package dev.fleetcast.doubles.vertex;

import static dev.fleetcast.doubles.vertex.Refusal.requireState;
import static java.util.Objects.requireNonNull;

import com.google.cloud.aiplatform.v1.CustomJob;
import com.google.cloud.aiplatform.v1.JobState;
import com.google.protobuf.Timestamp;
import com.google.rpc.Code;
import java.time.InstantSource;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.UnaryOperator;

/** The custom jobs and their life cycle. */
final class CustomJobs {
  final Resources<CustomJob> stored =
      new Resources<>("customJobs", "display_name", "state", "create_time", "labels");

  private final Map<String, Cluster> clusters = new ConcurrentHashMap<>();
  private final Containers containers;
  private final InstantSource clock;
  private final Executor threads;

  CustomJobs(Containers containers, InstantSource clock, Executor threads) {
    this.containers = containers;
    this.clock = clock;
    this.threads = threads;
  }

  /** The service picks the id, so the same request twice makes two jobs. */
  CustomJob create(String parent, CustomJob given) {
    JobRules.check(given, Location.of(parent));
    CustomJob job =
        Protos.withoutOutputFields(given.toBuilder())
            .setName(stored.name(parent, Resources.newId()))
            .setState(JobState.JOB_STATE_PENDING)
            .setCreateTime(now())
            .setUpdateTime(now())
            .build();
    var cluster = new Cluster(job, containers, clock);
    clusters.put(job.getName(), cluster);
    stored.add(job);
    threads.execute(() -> run(job.getName(), cluster));
    return job;
  }

  void cancel(String name) {
    requireState(stop(name), name + " has ended, so it cannot be cancelled.");
  }

  /** Cancels a job if it has not ended, and says whether it had not. */
  boolean stop(String name) {
    CustomJob job =
        update(name, old -> old.hasEndTime() ? old : old.setState(JobState.JOB_STATE_CANCELLING));
    requireNonNull(clusters.get(job.getName())).cancel();
    return !job.hasEndTime();
  }

  private void run(String name, Cluster cluster) {
    update(
        name,
        job ->
            job.getState() == JobState.JOB_STATE_PENDING
                ? job.setState(JobState.JOB_STATE_RUNNING).setStartTime(now())
                : job);
    com.google.rpc.Status error = cluster.run();
    update(
        name,
        job ->
            switch (error.getCode()) {
              case Code.OK_VALUE -> job.setEndTime(now()).setState(JobState.JOB_STATE_SUCCEEDED);
              case Code.CANCELLED_VALUE ->
                  job.setEndTime(now()).setState(JobState.JOB_STATE_CANCELLED).setError(error);
              default -> job.setEndTime(now()).setState(JobState.JOB_STATE_FAILED).setError(error);
            });
  }

  private CustomJob update(String name, UnaryOperator<CustomJob.Builder> change) {
    return stored.update(name, job -> change.apply(job.toBuilder()).setUpdateTime(now()).build());
  }

  private Timestamp now() {
    return Protos.timestamp(clock.instant());
  }
}
