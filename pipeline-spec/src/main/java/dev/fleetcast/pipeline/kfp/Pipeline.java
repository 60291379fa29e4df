package dev.fleetcast.pipeline.kfp;

import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/**
 * A Kubeflow Pipelines v2 definition.
 *
 * @param root the Cloud Storage folder for the service's own files
 */
public record Pipeline(
    String name, String description, String root, List<Parameter> parameters, List<Task> tasks) {
  /** The PipelineSpec, checked by {@link SpecValidator}. Equal pipelines give equal bytes. */
  public ObjectNode toJson() {
    ObjectNode spec = new SpecWriter().write(this);
    List<String> problems = SpecValidator.problems(spec);
    if (!problems.isEmpty()) {
      throw new IllegalStateException("The pipeline is not valid: " + String.join("; ", problems));
    }
    return spec;
  }
}
