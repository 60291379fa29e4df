package dev.fleetcast.pipeline.vertex;

import com.google.api.gax.rpc.StatusCode.Code;
import com.google.cloud.aiplatform.v1.CancelCustomJobRequest;
import com.google.cloud.aiplatform.v1.CancelPipelineJobRequest;
import com.google.cloud.aiplatform.v1.CustomJob;
import com.google.cloud.aiplatform.v1.JobServiceClient;
import com.google.cloud.aiplatform.v1.ListCustomJobsRequest;
import com.google.cloud.aiplatform.v1.ListPipelineJobsRequest;
import com.google.cloud.aiplatform.v1.PipelineJob;
import com.google.cloud.aiplatform.v1.PipelineServiceClient;
import com.google.common.collect.Streams;
import dev.fleetcast.engine.InputException;
import dev.fleetcast.engine.RunException;
import dev.fleetcast.engine.Text;
import dev.fleetcast.engine.run.Progress;
import dev.fleetcast.pipeline.Labels;
import dev.fleetcast.pipeline.Place;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.commons.lang3.StringUtils;

/** Starts, finds, follows and cancels jobs and pipeline runs. */
public final class Runs {
  private static final Duration SHORTEST_POLL = Duration.ofMillis(200);
  private static final Duration LONGEST_POLL = Duration.ofSeconds(20);

  /** Each task of a pipeline run is a job that has this label beside the run's own. */
  private static final String ON_PIPELINE_TASKS = "vertex-ai-pipelines-run-billing-id";

  private final Place place;
  private final JobServiceClient jobs;
  private final PipelineServiceClient pipelines;

  Runs(Place place, JobServiceClient jobs, PipelineServiceClient pipelines) {
    this.place = place;
    this.jobs = jobs;
    this.pipelines = pipelines;
  }

  /** Starts a pipeline run under this id, or returns the one that has it. */
  public VertexRun start(PipelineJob job, String id) {
    return Calls.createOnce(
        "start the pipeline " + id,
        () -> VertexRun.of(pipelines.createPipelineJob(place.parent(), job, id)),
        () -> Calls.unless(Code.NOT_FOUND, () -> fetch(id)));
  }

  /** Starts a job, unless one with its run key is live or has succeeded. */
  public VertexRun start(CustomJob job) {
    String key = job.getLabelsOrThrow(Labels.RUN_KEY);
    List<VertexRun> earlier = jobsLabelled(Labels.RUN_KEY, key);
    Set<String> known = earlier.stream().map(VertexRun::id).collect(Collectors.toSet());
    return earlier.stream()
        .filter(run -> run.isLive() || run.hasSucceeded())
        .findFirst()
        .orElseGet(
            () ->
                Calls.createOnce(
                    "start the job " + job.getDisplayName(),
                    () -> VertexRun.of(jobs.createCustomJob(place.parent(), job)),
                    () ->
                        jobsLabelled(Labels.RUN_KEY, key).stream()
                            .filter(run -> !known.contains(run.id()))
                            .findFirst()));
  }

  public VertexRun get(String id) {
    if (!id.matches("[a-z0-9-]+")) {
      throw new InputException(
          Text.quote(id)
              + " is not the id of a job or a pipeline run. Take one from fleetcast status.");
    }
    return Calls.explained("read " + id, () -> fetch(id));
  }

  /** A job's id is a number, and a pipeline run's starts with a letter. */
  private VertexRun fetch(String id) {
    return StringUtils.isNumeric(id)
        ? VertexRun.of(jobs.getCustomJob(place.parent() + "/customJobs/" + id))
        : VertexRun.of(pipelines.getPipelineJob(place.parent() + "/pipelineJobs/" + id));
  }

  /** The jobs and pipeline runs with this label, newest first. */
  public List<VertexRun> labelled(String key, String value) {
    var request =
        ListPipelineJobsRequest.newBuilder()
            .setParent(place.parent())
            .setFilter(filter(key, value))
            .build();
    List<VertexRun> found =
        Calls.explained(
            "list pipeline runs",
            () ->
                Streams.stream(pipelines.listPipelineJobs(request).iterateAll())
                    .map(VertexRun::of)
                    .toList());
    return Stream.concat(found.stream(), jobsLabelled(key, value).stream())
        .sorted(Comparator.comparing(VertexRun::created).reversed())
        .toList();
  }

  private List<VertexRun> jobsLabelled(String key, String value) {
    var request =
        ListCustomJobsRequest.newBuilder()
            .setParent(place.parent())
            .setFilter(filter(key, value))
            .build();
    return Calls.explained(
        "list jobs",
        () ->
            Streams.stream(jobs.listCustomJobs(request).iterateAll())
                .filter(
                    job ->
                        job.containsLabels(Labels.RUN_KEY)
                            || !job.containsLabels(ON_PIPELINE_TASKS))
                .map(VertexRun::of)
                .toList());
  }

  private static String filter(String key, String value) {
    return "labels." + key + "=\"" + value + "\"";
  }

  /** Waits for a run to end, and reports each change of its state or its tasks'. */
  public VertexRun await(VertexRun run, Progress progress) {
    long began = System.nanoTime();
    Map<String, String> reported = new HashMap<>();
    BiConsumer<String, String> report =
        (subject, state) -> {
          if (!state.equals(reported.put(subject, state))) {
            progress.note(subject + " is " + state);
          }
        };
    while (true) {
      VertexRun now = get(run.id());
      now.tasks().forEach(task -> report.accept("Task " + task.name(), task.state()));
      report.accept(StringUtils.capitalize(now.title()), now.state());
      if (now.hasEnded()) {
        return now;
      }
      Duration tenthOfWait = Duration.ofNanos(System.nanoTime() - began).dividedBy(10);
      Calls.pause(ObjectUtils.median(SHORTEST_POLL, tenthOfWait, LONGEST_POLL));
    }
  }

  /** Throws unless the run has succeeded. */
  public void requireSuccess(VertexRun run) {
    if (!run.hasSucceeded()) {
      throw new RunException(
          Text.format(
              "The %s ended as %s. %s%nIts logs: %s",
              run.title(), run.state(), Text.printable(run.error()), run.link(place)));
    }
  }

  /** Cancels a run and the jobs that it launched, and returns those that were still live. */
  public List<VertexRun> cancel(VertexRun run) {
    List<VertexRun> cancelled = new ArrayList<>(cancelLive(List.of(run)));
    if (run.kind() == VertexRun.Kind.PIPELINE) {
      // The train task does this too, but only if it lives to be told.
      cancelled.addAll(cancelLive(jobsLabelled(Labels.PIPELINE, Labels.safe(run.id()))));
    }
    return cancelled;
  }

  /** Cancels the live jobs that work under a run key, and returns them. */
  public List<VertexRun> cancelJobsOf(String runKey) {
    return cancelLive(jobsLabelled(Labels.RUN_KEY, Labels.safe(runKey)));
  }

  private List<VertexRun> cancelLive(List<VertexRun> runs) {
    List<VertexRun> live = runs.stream().filter(VertexRun::isLive).toList();
    for (VertexRun run : live) {
      // The service refuses to cancel what has ended meanwhile.
      Calls.explained(
          "cancel the " + run.title(),
          () -> Calls.unless(Code.FAILED_PRECONDITION, () -> sendCancel(run)));
    }
    return live;
  }

  private Object sendCancel(VertexRun run) {
    return run.kind() == VertexRun.Kind.JOB
        ? jobs.cancelCustomJobCallable()
            .call(CancelCustomJobRequest.newBuilder().setName(run.resourceName()).build())
        : pipelines
            .cancelPipelineJobCallable()
            .call(CancelPipelineJobRequest.newBuilder().setName(run.resourceName()).build());
  }
}
