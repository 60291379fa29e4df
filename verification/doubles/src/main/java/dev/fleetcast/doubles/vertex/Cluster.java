package dev.fleetcast.doubles.vertex;

import static java.util.Objects.requireNonNull;

import com.google.cloud.aiplatform.v1.CustomJob;
import com.google.cloud.aiplatform.v1.CustomJobSpec;
import com.google.cloud.aiplatform.v1.Scheduling;
import com.google.common.collect.Lists;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.gson.Gson;
import com.google.gson.JsonParser;
import io.grpc.Status;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Semaphore;

/** The replicas of one custom job, under Vertex AI's rules for their exits. */
final class Cluster {
  private record Replica(int pool, int index) {
    @Override
    public String toString() {
      return "workerpool" + pool + "-" + index;
    }
  }

  private static final Replica PRIMARY = new Replica(0, 0);
  private static final Set<Integer> CRASHES = Set.of(6, 11, 134, 139);
  private static final int JOB_RETRIES = 3;
  private static final Duration DEFAULT_TIMEOUT = Duration.ofDays(7);

  /** A test can move the clock past the timeout at any moment. */
  private static final Duration CLOCK_CHECK = Duration.ofMillis(200);

  private final CustomJob job;
  private final CustomJobSpec spec;
  private final Containers containers;
  private final InstantSource clock;
  private final Map<Replica, Container> live = new LinkedHashMap<>();
  private final Semaphore changes = new Semaphore(0);
  private volatile boolean cancelled;
  private int retries;

  Cluster(CustomJob job, Containers containers, InstantSource clock) {
    this.job = job;
    this.spec = job.getJobSpec();
    this.containers = containers;
    this.clock = clock;
  }

  void cancel() {
    cancelled = true;
    changes.release();
  }

  /** Returns once every process has ended: with the job's error, or with OK. */
  com.google.rpc.Status run() {
    Scheduling scheduling = spec.getScheduling();
    Instant deadline =
        Protos.instant(job.getCreateTime())
            .plus(
                scheduling.hasTimeout()
                    ? Duration.ofSeconds(scheduling.getTimeout().getSeconds())
                    : DEFAULT_TIMEOUT);
    try {
      restartAll();
      while (!cancelled && clock.instant().isBefore(deadline)) {
        for (Replica replica : List.copyOf(live.keySet())) {
          if (settle(replica)) {
            return com.google.rpc.Status.getDefaultInstance();
          }
        }
        if (Uninterruptibles.tryAcquireUninterruptibly(changes, CLOCK_CHECK)) {
          changes.drainPermits();
        }
      }
      return Refusal.error(Status.CANCELLED, cancelled ? "CANCELED" : "The job timed out.");
    } catch (RuntimeException e) {
      return Refusal.error(e);
    } finally {
      stopAll();
    }
  }

  /** Acts on a replica's exit, if it has exited, and says whether the job has now succeeded. */
  private boolean settle(Replica replica) {
    Container container = requireNonNull(live.get(replica));
    Integer code = container.exitCode().orElse(null);
    if (code == null || code == 0) {
      return code != null && replica.equals(PRIMARY);
    }
    boolean mayRetry = !spec.getScheduling().getDisableRetries();
    if (container.wasPreempted() && !spec.getScheduling().getRestartJobOnWorkerRestart()) {
      start(replica);
    } else if (container.wasPreempted()
        || (CRASHES.contains(code) && mayRetry && retries++ < JOB_RETRIES)) {
      restartAll();
    } else {
      throw Refusal.invalid(
          "The replica " + replica + " exited with a non-zero status of " + code + ".");
    }
    return false;
  }

  private void restartAll() {
    stopAll();
    // The primary comes last, since it is the one that a program is tempted to count on.
    Lists.reverse(replicas()).forEach(this::start);
  }

  private void stopAll() {
    live.values().forEach(Container::terminate);
    live.values().forEach(container -> container.exit().join());
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Releasing a permit cannot fail.
  private void start(Replica replica) {
    Location location = Location.of(job.getName());
    Container container =
        containers.start(
            job.getDisplayName(),
            replica.toString(),
            spec.getWorkerPoolSpecs(replica.pool()).getContainerSpec(),
            Map.of(
                "CLUSTER_SPEC", clusterSpec(replica),
                "CLOUD_ML_JOB_ID", Location.id(job.getName()),
                "CLOUD_ML_PROJECT_ID", location.number(),
                "CLOUD_ML_REGION", location.region()));
    live.put(replica, container);
    container.exit().thenRun(changes::release);
  }

  private List<Replica> replicas() {
    var replicas = new ArrayList<Replica>();
    for (int pool = 0; pool < spec.getWorkerPoolSpecsCount(); pool++) {
      for (int index = 0; index < spec.getWorkerPoolSpecs(pool).getReplicaCount(); index++) {
        replicas.add(new Replica(pool, index));
      }
    }
    return replicas;
  }

  private String clusterSpec(Replica own) {
    var hosts = new TreeMap<String, List<String>>();
    for (Replica replica : replicas()) {
      hosts
          .computeIfAbsent("workerpool" + replica.pool(), pool -> new ArrayList<>())
          .add("cmle-training-" + replica + ".invalid:2222");
    }
    return new Gson()
        .toJson(
            Map.of(
                "cluster",
                hosts,
                "environment",
                "cloud",
                "task",
                Map.of("type", "workerpool" + own.pool(), "index", own.index()),
                "job",
                JsonParser.parseString(Protos.json(spec))));
  }
}
