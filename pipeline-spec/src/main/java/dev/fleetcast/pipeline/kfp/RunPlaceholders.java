package dev.fleetcast.pipeline.kfp;

import java.util.Set;

/** What the service replaces, in any container's arguments, with facts about the run. */
public final class RunPlaceholders {
  public static final String JOB_UUID = "{{$.pipeline_job_uuid}}";
  public static final String JOB_RESOURCE_NAME = "{{$.pipeline_job_resource_name}}";

  /** The JSON that {@link TaskOutputs} reads. */
  public static final String EXECUTOR_INPUT = "{{$}}";

  static final Set<String> ALL = Set.of(JOB_UUID, JOB_RESOURCE_NAME, EXECUTOR_INPUT);

  private RunPlaceholders() {}
}
