package dev.fleetcast.pipeline.vertex;

import com.google.cloud.aiplatform.v1.CustomJob;
import com.google.cloud.aiplatform.v1.PipelineJob;
import com.google.protobuf.Timestamp;
import dev.fleetcast.engine.Json;
import dev.fleetcast.pipeline.Place;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/**
 * A job or a pipeline run, as it was when Vertex AI was last asked.
 *
 * @param state the service's word, such as RUNNING or SUCCEEDED
 * @param error empty unless it failed or was cancelled
 * @param tasks a pipeline's, in the order in which they started; a listing has none
 */
public record VertexRun(
    Kind kind,
    String resourceName,
    String displayName,
    String state,
    Instant created,
    String error,
    List<Step> tasks) {
  private static final Set<String> ENDED =
      Set.of("SUCCEEDED", "PARTIALLY_SUCCEEDED", "FAILED", "CANCELLED", "EXPIRED");

  /** The two things that Vertex AI runs for us. */
  public enum Kind {
    JOB,
    PIPELINE
  }

  /** One task of a pipeline run. */
  public record Step(String name, String state, String error) {}

  static VertexRun of(CustomJob job) {
    return new VertexRun(
        Kind.JOB,
        job.getName(),
        job.getDisplayName(),
        word(job.getState()),
        instant(job.getCreateTime()),
        job.getError().getMessage(),
        List.of());
  }

  static VertexRun of(PipelineJob job) {
    List<Step> tasks =
        job.getJobDetail().getTaskDetailsList().stream()
            .sorted(
                Comparator.comparing(
                    task -> task.hasStartTime() ? instant(task.getStartTime()) : Instant.MAX))
            .map(
                task ->
                    new Step(
                        task.getTaskName(), task.getState().name(), task.getError().getMessage()))
            .toList();
    return new VertexRun(
        Kind.PIPELINE,
        job.getName(),
        job.getDisplayName(),
        word(job.getState()),
        instant(job.getCreateTime()),
        job.getError().getMessage(),
        tasks);
  }

  private static String word(Enum<?> state) {
    return state.name().replaceFirst(".*_STATE_", "");
  }

  static Instant instant(Timestamp time) {
    return Instant.ofEpochSecond(time.getSeconds(), time.getNanos());
  }

  static String idOf(String resourceName) {
    return resourceName.substring(resourceName.lastIndexOf('/') + 1);
  }

  public String id() {
    return idOf(resourceName);
  }

  /** "job 123", or "pipeline sales-1". */
  public String title() {
    return Json.name(kind) + " " + id();
  }

  public String link(Place place) {
    return place.console((kind == Kind.JOB ? "training/" : "pipelines/runs/") + id());
  }

  public boolean hasEnded() {
    return ENDED.contains(state);
  }

  public boolean hasSucceeded() {
    return state.equals("SUCCEEDED");
  }

  /** Whether it is under way, and nobody has asked it to stop. */
  boolean isLive() {
    return !hasEnded() && !state.equals("CANCELLING");
  }
}
