package dev.fleetcast.pipeline.vertex;

import com.google.cloud.aiplatform.v1.CustomJob;
import dev.fleetcast.engine.RunException;
import dev.fleetcast.engine.run.Progress;
import dev.fleetcast.pipeline.Labels;

/** Runs a job on behalf of a pipeline task, and takes it down when the task is told to stop. */
public final class Launcher {
  private final Vertex vertex;
  private final Progress progress;
  private boolean stopping;

  public Launcher(Vertex vertex, Progress progress) {
    this.vertex = vertex;
    this.progress = progress;
  }

  /** Returns when the job has succeeded. A retried task joins the job that it started before. */
  public void run(CustomJob job) {
    OnTermination.guard(
        () -> {
          VertexRun started = start(job);
          progress.note("Training in " + started.link(vertex.place()));
          vertex.runs().requireSuccess(vertex.runs().await(started, progress));
        },
        () -> stop(job.getLabelsOrThrow(Labels.RUN_KEY)));
  }

  /** Shares a lock with {@link #stop}, so that no job is made after the last look for one. */
  private synchronized VertexRun start(CustomJob job) {
    if (stopping) {
      throw new RunException(
          "The task was stopped before it launched its job. Start the pipeline again.");
    }
    return vertex.runs().start(job);
  }

  private synchronized void stop(String runKey) {
    stopping = true;
    vertex.runs().cancelJobsOf(runKey).forEach(job -> progress.note("Cancelled " + job.title()));
  }
}
