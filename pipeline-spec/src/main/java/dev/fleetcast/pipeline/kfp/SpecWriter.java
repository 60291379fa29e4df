package dev.fleetcast.pipeline.kfp;

import dev.fleetcast.engine.Json;
import java.util.List;
import java.util.function.Function;
import tools.jackson.databind.node.ObjectNode;

/** Writes one pipeline as the kfp compiler would: a component for each task. */
final class SpecWriter {
  private final ObjectNode spec = Json.MAPPER.createObjectNode();

  ObjectNode write(Pipeline pipeline) {
    spec.putObject("pipelineInfo")
        .put("name", pipeline.name())
        .put("description", pipeline.description());
    // Google's SDK reads this to tell the format's generation, so it names the compiler that we
    // match.
    spec.put("schemaVersion", "2.1.0").put("sdkVersion", "kfp-2.17.3");
    spec.put("defaultPipelineRoot", pipeline.root());
    ObjectNode root = spec.putObject("root");
    pipeline.parameters().forEach(parameter -> declare(root, "inputDefinitions", parameter));
    addTasks(root, pipeline.tasks(), Parameter::name);
    return spec;
  }

  /** The scope gives the name that a pipeline parameter has in this parent. */
  private void addTasks(ObjectNode parent, List<Task> tasks, Function<Parameter, String> scope) {
    for (Task task : tasks) {
      ObjectNode node = parent.withObject("/dag/tasks").putObject(task.name);
      node.putObject("taskInfo").put("name", task.name);
      node.putObject("componentRef").put("name", addComponent(task));
      // The cache key holds no data, so a cached task would serve last week's forecasts.
      node.putObject("cachingOptions").put("enableCache", false);
      task.upstream.forEach(name -> node.withArrayProperty("dependentTasks").add(name));
      task.inputs.forEach(
          (input, argument) ->
              bind(node.withObject("/inputs/parameters").putObject(input.name()), argument, scope));
      if (task.runsAfterFailure) {
        node.putObject("triggerPolicy").put("strategy", SpecValidator.AFTER_ANY_OUTCOME);
      }
      if (task.retries > 0) {
        node.putObject("retryPolicy")
            .put("maxRetryCount", task.retries)
            .put("backoffDuration", "30s")
            .put("backoffFactor", 2.0)
            .put("backoffMaxDuration", "3600s");
      }
    }
  }

  private static void bind(ObjectNode input, Argument argument, Function<Parameter, String> scope) {
    if (argument instanceof Argument.OfPipeline read) {
      input.put("componentInputParameter", scope.apply(read.parameter()));
    } else if (argument instanceof Argument.Constant constant) {
      input.putObject("runtimeValue").set("constant", Json.MAPPER.valueToTree(constant.value()));
    } else if (argument instanceof Argument.Output output) {
      input
          .putObject("taskOutputParameter")
          .put("producerTask", output.producer())
          .put("outputParameterKey", output.name());
    } else if (argument instanceof Argument.FinalStatus status) {
      input.putObject("taskFinalStatus").put("producerTask", status.producer());
    }
  }

  private String addComponent(Task task) {
    String name = "comp-" + task.name;
    if (spec.path("components").has(name)) {
      throw new IllegalStateException("Two tasks are named " + task.name);
    }
    ObjectNode component = spec.withObjectProperty("components").putObject(name);
    task.inputs.keySet().forEach(input -> declare(component, "inputDefinitions", input));
    task.outputs.forEach(output -> declare(component, "outputDefinitions", output));
    for (Artifact artifact : task.artifacts) {
      component
          .withObject("/outputDefinitions/artifacts")
          .putObject(artifact.name())
          .putObject("artifactType")
          .put("schemaTitle", artifact.schemaTitle())
          .put("schemaVersion", "0.0.1");
    }
    if (task.body instanceof Task.Group group) {
      addTasks(component, group.tasks(), Task::nameInGroup);
    } else if (task.body instanceof Task.Container container) {
      component.put("executorLabel", addExecutor(task, container));
    }
    return name;
  }

  private String addExecutor(Task task, Task.Container container) {
    String label = "exec-" + task.name;
    ObjectNode node =
        spec.withObject("/deploymentSpec/executors").putObject(label).putObject("container");
    node.put("image", container.image());
    container.command().forEach(word -> node.withArrayProperty("command").add(word));
    container.args().forEach(word -> node.withArrayProperty("args").add(word));
    Task.Size size = task.size;
    if (size != null) {
      // The compiler writes both the older and the newer fields.
      node.putObject("resources")
          .put("cpuLimit", (double) size.cpus())
          .put("memoryLimit", (double) size.gigabytes())
          .put("resourceCpuLimit", Integer.toString(size.cpus()))
          .put("resourceMemoryLimit", size.gigabytes() + "G");
    }
    return label;
  }

  private static void declare(ObjectNode component, String side, Parameter parameter) {
    ObjectNode node =
        component
            .withObjectProperty(side)
            .withObjectProperty("parameters")
            .putObject(parameter.name());
    node.put("parameterType", parameter.type().name());
    if (!parameter.description().isEmpty()) {
      node.put("description", parameter.description());
    }
    if (parameter.defaultValue() != null) {
      node.set("defaultValue", Json.MAPPER.valueToTree(parameter.defaultValue()));
    }
    if (parameter.defaultValue() != null || parameter.type() == Parameter.Type.TASK_FINAL_STATUS) {
      node.put("isOptional", true);
    }
  }
}
