package dev.fleetcast.doubles.vertex;

import static dev.fleetcast.doubles.vertex.Refusal.declared;

import com.google.cloud.aiplatform.v1.ContainerSpec;
import com.google.cloud.aiplatform.v1.PipelineJob;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.protobuf.Value;
import com.google.protobuf.util.Timestamps;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Replaces the placeholders in a task's text, in one pass: what a value holds stays data. */
record Placeholders(Map<String, String> run, Kfp.ExecutorInput task, GcsMount mount) {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{\\{\\$(.*?)}}");
  private static final Pattern PORT =
      Pattern.compile("\\.(inputs|outputs)\\.(parameters|artifacts)\\[['\"]([^'\"]+)['\"]](.*)");

  static Map<String, String> ofRun(PipelineJob job, String uuid, String task, long taskId) {
    Location location = Location.of(job.getName());
    String created = Timestamps.toString(job.getCreateTime());
    return ImmutableMap.<String, String>builder()
        .put(".pipeline_job_name", Location.id(job.getName()))
        .put(".pipeline_job_resource_name", job.getName())
        .put(".pipeline_job_uuid", uuid)
        .put(".pipeline_task_name", task)
        .put(".pipeline_task_uuid", String.valueOf(taskId))
        .put(".pipeline_root", job.getRuntimeConfig().getGcsOutputDirectory())
        .put(".pipeline_job_create_time_utc", created)
        .put(".pipeline_job_schedule_time_utc", created)
        .put(".pipeline_google_cloud_project_id", location.project())
        .put(".pipeline_google_cloud_location", location.region())
        .put(".pipeline_service_account", job.getServiceAccount())
        .put(".pipeline_network", job.getNetwork())
        .buildOrThrow();
  }

  Placeholders withInputs(Kfp.Values inputs) {
    return new Placeholders(run, task.toBuilder().setInputs(inputs).build(), mount);
  }

  ContainerSpec container(Kfp.Deployment.Program program) {
    var container =
        ContainerSpec.newBuilder()
            .setImageUri(text(program.getImage()))
            .addAllCommand(words(program.getCommandList()))
            .addAllArgs(words(program.getArgsList()));
    for (Kfp.Deployment.Variable variable : program.getEnvList()) {
      container.addEnvBuilder().setName(variable.getName()).setValue(text(variable.getValue()));
    }
    return container.build();
  }

  /** A constant's strings, however deep, may hold placeholders too. */
  Value constant(Value value) {
    var resolved = value.toBuilder();
    if (value.hasStringValue()) {
      resolved.setStringValue(text(value.getStringValue()));
    } else if (value.hasListValue()) {
      resolved
          .getListValueBuilder()
          .clear()
          .addAllValues(Lists.transform(value.getListValue().getValuesList(), this::constant));
    } else if (value.hasStructValue()) {
      resolved
          .getStructValueBuilder()
          .putAllFields(
              Maps.transformValues(value.getStructValue().getFieldsMap(), this::constant));
    }
    return resolved.build();
  }

  /** In a command line, IfPresent may give any number of words and Concat gives one. */
  private List<String> words(List<String> words) {
    return words.stream()
        .flatMap(
            word ->
                word.matches("(?s)\\{\\s*\"(IfPresent|Concat)\".*")
                    ? expand(Protos.parse(word, Value.newBuilder()).build())
                    : Stream.of(text(word)))
        .toList();
  }

  private String text(String text) {
    return PLACEHOLDER
        .matcher(text)
        .replaceAll(found -> Matcher.quoteReplacement(lookUp(found.group(1))));
  }

  private Stream<String> expand(Value node) {
    if (node.hasListValue()) {
      return node.getListValue().getValuesList().stream().flatMap(this::expand);
    }
    if (!node.hasStructValue()) {
      return Stream.of(text(Parameters.text(node)));
    }
    Map<String, Value> fields = node.getStructValue().getFieldsMap();
    if (fields.containsKey("Concat")) {
      return Stream.of(expand(fields.get("Concat")).collect(Collectors.joining()));
    }
    Map<String, Value> choice =
        declared(fields, "IfPresent", "The key").getStructValue().getFieldsMap();
    String input = declared(choice, "InputName", "The key").getStringValue();
    boolean present =
        task.getInputs().containsParameterValues(input)
            || task.getInputs().containsArtifacts(input);
    return Stream.ofNullable(choice.get(present ? "Then" : "Else")).flatMap(this::expand);
  }

  private String lookUp(String path) {
    if (path.isEmpty()) {
      return Protos.json(task);
    }
    if (path.equals(".outputs.output_file")) {
      return task.getOutputs().getOutputFile();
    }
    Matcher port = PORT.matcher(path);
    if (!port.matches()) {
      return declared(run, path, "The placeholder");
    }
    String name = port.group(3);
    String what = "The placeholder's " + port.group(1) + "." + port.group(2);
    boolean input = port.group(1).equals("inputs");
    Map<String, String> properties;
    if (port.group(2).equals("artifacts")) {
      var all = input ? task.getInputs().getArtifactsMap() : task.getOutputs().getArtifactsMap();
      properties = properties(declared(all, name, what).getArtifacts(0));
    } else if (input) {
      properties =
          Map.of(
              "", Parameters.text(declared(task.getInputs().getParameterValuesMap(), name, what)));
    } else {
      properties =
          Map.of(
              ".output_file",
              declared(task.getOutputs().getParametersMap(), name, what).getOutputFile());
    }
    return declared(properties, port.group(4), "In {{$" + path + "}}, the ending");
  }

  private Map<String, String> properties(Kfp.Artifacts.Artifact artifact) {
    String uri = artifact.getUri();
    return Map.of(
        ".uri",
        uri,
        ".path",
        uri.startsWith("gs://") ? mount.path(uri).toString() : uri,
        ".metadata",
        Protos.json(artifact.getMetadata()));
  }
}
