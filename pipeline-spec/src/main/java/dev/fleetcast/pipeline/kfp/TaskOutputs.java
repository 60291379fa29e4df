package dev.fleetcast.pipeline.kfp;

import dev.fleetcast.engine.InputException;
import dev.fleetcast.engine.Json;
import dev.fleetcast.engine.RunException;
import dev.fleetcast.engine.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What a running task hands back to its pipeline, in the file that the service reads. */
public final class TaskOutputs {
  private final JsonNode expected;
  private final ObjectNode output = Json.MAPPER.createObjectNode();

  /** Takes the value of {@link RunPlaceholders#EXECUTOR_INPUT}. */
  public TaskOutputs(String executorInput) {
    try {
      expected = Json.MAPPER.readTree(executorInput).path("outputs");
    } catch (JacksonException e) {
      throw notFromAPipeline(executorInput);
    }
    if (!expected.path("outputFile").isString()) {
      throw notFromAPipeline(executorInput);
    }
  }

  private static InputException notFromAPipeline(String executorInput) {
    return new InputException(
        "The executor input "
            + Text.quote(executorInput)
            + " names no output file. Only a pipeline gives one; leave it out elsewhere.");
  }

  public void set(Parameter parameter, String value) {
    output.withObjectProperty("parameterValues").put(parameter.name(), value);
  }

  public void set(Artifact artifact, String uri, Map<String, ?> metadata) {
    // The service has made the artifact already, and knows it by this name.
    JsonNode made = expected.path("artifacts").path(artifact.name()).at("/artifacts/0");
    output
        .withObjectProperty("artifacts")
        .putObject(artifact.name())
        .putArray("artifacts")
        .addObject()
        .put("name", made.path("name").asString(""))
        .put("uri", uri)
        .set("metadata", Json.MAPPER.valueToTree(metadata));
  }

  public void write() {
    Path file = Path.of(expected.path("outputFile").asString()).toAbsolutePath();
    try {
      Files.createDirectories(file.resolveSibling(""));
      Files.write(file, Json.MAPPER.writeValueAsBytes(output));
    } catch (IOException e) {
      throw new RunException(
          Text.format(
              "Cannot write the task's outputs to %s: %s. Let the run's identity write to the pipeline's root folder.",
              file, e),
          e);
    }
  }
}
