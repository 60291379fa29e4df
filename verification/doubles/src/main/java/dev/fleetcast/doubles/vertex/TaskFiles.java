package dev.fleetcast.doubles.vertex;

import static dev.fleetcast.doubles.vertex.Refusal.declared;
import static dev.fleetcast.doubles.vertex.Refusal.require;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.Value;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Where a container task must leave its outputs, and what it left. Retries share the place. */
final class TaskFiles {
  private static final int MAX_OUTPUT_BYTES = 131_072;

  private final Kfp.Outputs declared;
  private final Kfp.ExecutorInput.Destinations destinations;

  /** Makes no folder: on Vertex AI a task makes its own. */
  TaskFiles(Kfp.Outputs declared, String folder, Location location, GcsMount mount) {
    this.declared = declared;
    var places =
        Kfp.ExecutorInput.Destinations.newBuilder()
            .setOutputFile(mount.path(folder + "/executor_output.json").toString());
    for (String name : declared.getParametersMap().keySet()) {
      String file = mount.path(folder + "/" + name).toString();
      places.putParameters(name, Kfp.ExecutorInput.File.newBuilder().setOutputFile(file).build());
    }
    declared
        .getArtifactsMap()
        .forEach(
            (name, definition) -> {
              var artifact =
                  Kfp.Artifacts.Artifact.newBuilder()
                      .setName(
                          location.name()
                              + "/metadataStores/default/artifacts/"
                              + Resources.newId())
                      .setType(definition.getArtifactType())
                      .setUri(folder + "/" + name);
              places.putArtifacts(name, Kfp.Artifacts.newBuilder().addArtifacts(artifact).build());
            });
    destinations = places.build();
  }

  Kfp.ExecutorInput executorInput(Kfp.Values inputs) {
    return Kfp.ExecutorInput.newBuilder().setInputs(inputs).setOutputs(destinations).build();
  }

  Kfp.Values collect() {
    String report = read(destinations.getOutputFile()).orElse("{}");
    Kfp.Values reported = Protos.parse(report, Kfp.Values.newBuilder()).build();
    reported
        .getParameterValuesMap()
        .keySet()
        .forEach(name -> declared(declared.getParametersMap(), name, "The output"));
    var outputs = Kfp.Values.newBuilder().putAllArtifacts(destinations.getArtifactsMap());
    reported
        .getArtifactsMap()
        .forEach((name, given) -> outputs.putArtifacts(name, merged(name, given)));
    declared
        .getParametersMap()
        .forEach(
            (name, output) ->
                outputs.putParameterValues(
                    name, parameter(name, output.getParameterType(), reported)));
    require(
        Protos.json(outputs).getBytes(UTF_8).length <= MAX_OUTPUT_BYTES,
        "The task's outputs exceed 131072 bytes.");
    return outputs.build();
  }

  private Value parameter(String name, Kfp.Type type, Kfp.Values reported) {
    Value value =
        Optional.ofNullable(reported.getParameterValuesMap().get(name))
            .or(
                () ->
                    read(destinations.getParametersOrThrow(name).getOutputFile())
                        .map(text -> Parameters.parse(text, type)))
            .orElseThrow(
                () -> Refusal.invalid("The task did not write its output '" + name + "'."));
    return Parameters.check(value, type, name);
  }

  private Kfp.Artifacts merged(String name, Kfp.Artifacts given) {
    var artifacts =
        declared(destinations.getArtifactsMap(), name, "The output artifact").toBuilder();
    require(given.getArtifactsCount() == 1, "The output '" + name + "' is one artifact.");
    artifacts
        .getArtifactsBuilder(0)
        .mergeFrom(given.getArtifacts(0).toBuilder().clearName().clearType().build());
    return artifacts.build();
  }

  private static Optional<String> read(String file) {
    try {
      return Files.exists(Path.of(file))
          ? Optional.of(Files.readString(Path.of(file)))
          : Optional.empty();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
