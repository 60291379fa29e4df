package dev.fleetcast.pipeline.kfp;

import org.jspecify.annotations.Nullable;

/**
 * A named value that a pipeline or a task takes or gives.
 *
 * @param defaultValue null if a value must be given
 */
public record Parameter(String name, Type type, String description, @Nullable Object defaultValue) {
  /** The types of the pipeline format, under its own names. */
  public enum Type {
    STRING,
    NUMBER_INTEGER,
    BOOLEAN,
    LIST,
    TASK_FINAL_STATUS
  }

  /** A parameter that passes between tasks, which no form shows. */
  public static Parameter of(String name, Type type) {
    return new Parameter(name, type, "", null);
  }

  /** What the service replaces, in a container's arguments, with this input's value. */
  public String placeholder() {
    return "{{$.inputs.parameters['" + name + "']}}";
  }
}
