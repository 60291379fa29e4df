package dev.fleetcast.automl.vertex;

import com.google.common.collect.Lists;
import com.google.rpc.Code;
import dev.fleetcast.automl.BranchRun;
import dev.fleetcast.engine.Backoff;
import dev.fleetcast.engine.RunException;
import dev.fleetcast.engine.Text;
import dev.fleetcast.engine.branch.BranchLog;
import dev.fleetcast.engine.fleet.Claim;
import dev.fleetcast.pipeline.vertex.Calls;
import dev.fleetcast.pipeline.vertex.Runs;
import dev.fleetcast.pipeline.vertex.Vertex;
import dev.fleetcast.pipeline.vertex.VertexRun;
import dev.fleetcast.pipeline.vertex.VertexRun.Kind;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * Makes each of a branch's jobs run once, however many processes ask. Vertex AI picks most jobs'
 * ids, so the winner of a claim in the store sends the request, and all find the job by its labels.
 * A job that failed is started again only for a stockout, or when a person resumes the run.
 */
final class PaidJobs {
  private static final String JOB = "fleetcast-job";
  private static final String ATTEMPT = "fleetcast-attempt";
  private static final String RESUMES = "fleetcast-resumes";

  private static final Duration LONGEST_QUOTA_PAUSE = Duration.ofMinutes(5);
  private static final Duration LONGEST_QUOTA_WAIT = Duration.ofDays(1);
  private static final Pattern STOCKOUT =
      Pattern.compile(
          "(?i)stock ?out|resources? (are |is )?(insufficient|unavailable|exhausted)|enough resources|temporarily unavailable");

  private final BranchRun run;
  private final Vertex vertex;
  private final Runs runs;

  /**
   * One request for a job.
   *
   * @param number counts all attempts at this job, from 0
   * @param choice counts the stockouts before it
   */
  record Attempt(Map<String, String> labels, int number, int choice) {}

  /**
   * A job to be done.
   *
   * @param name unique in the branch, and fit for a label
   * @param choices the attempts that stockouts may take
   * @param send makes one request, and throws the client's exceptions
   */
  record Order(String name, int choices, Function<Attempt, VertexRun> send) {}

  PaidJobs(BranchRun run, Vertex vertex) {
    this.run = run;
    this.vertex = vertex;
    runs = vertex.runs();
  }

  /** Returns the job once it has succeeded. The watcher sees it while it runs. */
  VertexRun finish(Order order, Consumer<VertexRun> watcher) {
    Map<String, VertexRun> awaited = new HashMap<>();
    while (true) {
      // A listing may lag behind what this process has seen.
      List<VertexRun> earlier =
          named(order.name()).stream()
              .map(job -> awaited.getOrDefault(job.resourceName(), job))
              .toList();
      VertexRun job = usable(earlier).orElseGet(() -> startAfter(earlier, order));
      if (job.hasSucceeded()) {
        return runs.refresh(job);
      }
      run.progress().note("Waiting for " + job.link(vertex.place()));
      VertexRun ended = runs.await(job, run.progress(), watcher);
      awaited.put(ended.resourceName(), ended);
      if (ended.hasSucceeded()) {
        return ended;
      }
      boolean wasTwin =
          usable(named(order.name())).filter(j -> !j.id().equals(job.id())).isPresent();
      if (job.isLive() && !isStockout(ended) && !wasTwin) {
        runs.requireSuccess(ended);
      }
    }
  }

  /** The job of an earlier step. */
  VertexRun succeeded(String name) {
    return named(name).stream()
        .filter(VertexRun::hasSucceeded)
        .findFirst()
        .map(runs::refresh)
        .orElseThrow(
            () ->
                new RunException(
                    Text.format(
                        "The job %s of %s has not succeeded. Take the branch's steps in order.",
                        name, run.model())));
  }

  /** Every job of the branch, oldest first. */
  List<VertexRun> all() {
    return Lists.reverse(
        runs.labelled(
            BranchRun.LABEL, run.id(), Kind.JOB, Kind.PIPELINE, Kind.TRAINING, Kind.PREDICTION));
  }

  private List<VertexRun> named(String name) {
    return all().stream().filter(job -> job.label(JOB).equals(Optional.of(name))).toList();
  }

  /**
   * The oldest that has not failed. A winner that froze before sending can still make a twin of its
   * successor's job, so any other is cancelled.
   */
  private Optional<VertexRun> usable(List<VertexRun> jobs) {
    List<VertexRun> good = jobs.stream().filter(job -> job.isLive() || job.hasSucceeded()).toList();
    Optional<VertexRun> kept =
        good.stream().filter(VertexRun::hasSucceeded).findFirst().or(good.stream()::findFirst);
    runs.cancelAll(good.stream().filter(job -> !kept.equals(Optional.of(job))).toList());
    return kept.or(() -> jobs.stream().filter(job -> !job.hasEnded()).findFirst());
  }

  private VertexRun startAfter(List<VertexRun> failed, Order order) {
    int resumes = new BranchLog(run.store(), run.manifest().runId()).resumes();
    List<VertexRun> recent = failed.stream().filter(job -> count(job, RESUMES) >= resumes).toList();
    if (!recent.isEmpty()) {
      VertexRun last = recent.get(recent.size() - 1);
      if (!isStockout(last) || recent.size() >= order.choices()) {
        runs.requireSuccess(last);
      }
      run.progress().note("The " + last.title() + " found no machines. Trying another type");
    }
    int number = failed.stream().mapToInt(job -> count(job, ATTEMPT) + 1).max().orElse(0);
    Map<String, String> labels = run.labels();
    labels.put(JOB, order.name());
    labels.put(ATTEMPT, Integer.toString(number));
    labels.put(RESUMES, Integer.toString(resumes));
    VertexRun started = withinQuota(() -> start(order, new Attempt(labels, number, recent.size())));
    return usable(named(order.name())).orElse(started);
  }

  /** Nobody sends a request until the last one has had {@code takeover_seconds} to show. */
  private VertexRun start(Order order, Attempt attempt) {
    Duration patience = run.config().compute().patience();
    Supplier<Optional<VertexRun>> find =
        () ->
            named(order.name()).stream()
                .filter(job -> count(job, ATTEMPT) == attempt.number())
                .findFirst();
    String intents = run.key("intents/" + order.name() + "-" + attempt.number() + "/");
    return new Claim(run.store(), intents, patience)
        .doOrAwait(
            UUID.randomUUID().toString(),
            () ->
                Calls.createOnce(
                    "start " + order.name() + " of " + run.model(),
                    () -> order.send().apply(attempt),
                    find,
                    patience),
            find);
  }

  /** Other runs share the project's quota of jobs at once, and theirs will end. */
  private VertexRun withinQuota(Supplier<VertexRun> start) {
    for (Backoff pauses = Backoff.retrying(LONGEST_QUOTA_PAUSE); ; pauses.pause()) {
      try {
        return start.get();
      } catch (RunException failure) {
        if (!Calls.isOverQuota(failure) || pauses.waited().compareTo(LONGEST_QUOTA_WAIT) > 0) {
          throw failure;
        }
        if (pauses.waited().isZero()) {
          run.progress().note("Waiting for quota. " + failure.getMessage());
        }
      }
    }
  }

  private static boolean isStockout(VertexRun job) {
    return job.error().getCode() == Code.RESOURCE_EXHAUSTED_VALUE
        || STOCKOUT.matcher(job.error().getMessage()).find();
  }

  private static int count(VertexRun job, String label) {
    return job.label(label).map(Integer::parseInt).orElse(0);
  }
}
