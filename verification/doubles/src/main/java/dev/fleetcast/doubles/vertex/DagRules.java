package dev.fleetcast.doubles.vertex;

import static dev.fleetcast.doubles.vertex.Refusal.declared;
import static dev.fleetcast.doubles.vertex.Refusal.require;

import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import com.google.protobuf.Value;
import com.google.protobuf.util.Values;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;

/** Checks the references, types and order among the tasks of one DAG. */
record DagRules(Kfp.Pipeline pipeline, Kfp.Component owner, Placeholders sample) {
  /** Inputs that only feed a condition or a constant, which a component need not declare. */
  private static final String CHANNEL = "pipelinechannel--";

  /** The tasks that must end first: those it names, and those whose results it takes. */
  static List<String> upstream(Kfp.Task task) {
    var names = new LinkedHashSet<>(task.getDependentTasksList());
    for (Kfp.Arguments.Parameter parameter : task.getInputs().getParametersMap().values()) {
      names.add(parameter.getTaskOutputParameter().getProducerTask());
      names.add(parameter.getTaskFinalStatus().getProducerTask());
    }
    task.getInputs()
        .getArtifactsMap()
        .values()
        .forEach(artifact -> names.add(artifact.getTaskOutputArtifact().getProducerTask()));
    names.remove("");
    return List.copyOf(names);
  }

  static boolean isExitTask(Kfp.Task task) {
    return task.getTriggerPolicy().getStrategy() == Kfp.Task.Strategy.ALL_UPSTREAM_TASKS_COMPLETED;
  }

  static List<Kfp.Dag.Selector> selectors(Kfp.Dag.Parameter output) {
    return output.hasValueFromParameter()
        ? List.of(output.getValueFromParameter())
        : output.getValueFromOneof().getParameterSelectorsList();
  }

  void check() {
    MutableGraph<String> order = GraphBuilder.directed().allowsSelfLoops(true).build();
    owner
        .getDag()
        .getTasksMap()
        .forEach(
            (name, task) -> {
              require(
                  !task.getTaskInfo().getName().isEmpty(),
                  "The task '" + name + "' has no taskInfo.name.");
              upstream(task).forEach(earlier -> order.putEdge(earlier, name));
              checkParameters(name, task);
              checkArtifacts(name, task);
              require(
                  !task.hasRetryPolicy() || !PipelineRules.component(pipeline, task).hasDag(),
                  "The task '" + name + "' is a DAG, so it cannot be retried.");
              if (!task.getTriggerPolicy().getCondition().isEmpty()) {
                Condition.check(task);
              }
            });
    order.nodes().forEach(this::outputsOf);
    require(!Graphs.hasCycle(order), "The tasks " + order.nodes() + " contain a cycle.");
    checkOutputs();
  }

  private void checkParameters(String taskName, Kfp.Task task) {
    var inputs = PipelineRules.component(pipeline, task).getInputDefinitions().getParametersMap();
    var given = task.getInputs().getParametersMap();
    inputs.forEach(
        (name, input) ->
            require(
                given.containsKey(name) || input.getIsOptional() || input.hasDefaultValue(),
                "The task '" + taskName + "' lacks its input '" + name + "'."));
    var others = Kfp.Values.newBuilder();
    given.forEach(
        (name, argument) -> {
          if (!argument.hasRuntimeValue()) {
            others.putParameterValues(name, Values.of(""));
          }
        });
    given.forEach(
        (name, argument) -> {
          boolean loose = name.startsWith(CHANNEL) && !inputs.containsKey(name);
          Optional<Kfp.Type> wanted =
              loose
                  ? Optional.empty()
                  : Optional.of(
                      declared(inputs, name, "In '" + taskName + "', the input")
                          .getParameterType());
          if (argument.hasRuntimeValue()) {
            Value constant =
                sample
                    .withInputs(others.build())
                    .constant(argument.getRuntimeValue().getConstant());
            wanted.ifPresent(type -> Parameters.check(constant, type, name));
          } else {
            Kfp.Type actual = typeOf(argument, task);
            wanted.ifPresent(type -> requireType(name, type, actual));
          }
        });
  }

  private Kfp.Type typeOf(Kfp.Arguments.Parameter argument, Kfp.Task task) {
    if (argument.hasTaskFinalStatus()) {
      require(isExitTask(task), "Only an exit task can take a final status.");
      return Kfp.Type.TASK_FINAL_STATUS;
    }
    if (argument.hasTaskOutputParameter()) {
      Kfp.Arguments.Output output = argument.getTaskOutputParameter();
      return outputType(output.getProducerTask(), output.getOutputParameterKey());
    }
    var inputs = owner.getInputDefinitions().getParametersMap();
    return declared(inputs, argument.getComponentInputParameter(), "The DAG's input")
        .getParameterType();
  }

  private void checkArtifacts(String taskName, Kfp.Task task) {
    var inputs = PipelineRules.component(pipeline, task).getInputDefinitions().getArtifactsMap();
    inputs.forEach(
        (name, input) ->
            require(
                input.getIsOptional() || task.getInputs().containsArtifacts(name),
                "The task '" + taskName + "' lacks its artifact '" + name + "'."));
    task.getInputs()
        .getArtifactsMap()
        .forEach(
            (name, argument) -> {
              Kfp.Arguments.OutputArtifact output = argument.getTaskOutputArtifact();
              Kfp.Schema actual =
                  argument.hasTaskOutputArtifact()
                      ? outputSchema(output.getProducerTask(), output.getOutputArtifactKey())
                      : declared(
                              owner.getInputDefinitions().getArtifactsMap(),
                              argument.getComponentInputArtifact(),
                              "The DAG's artifact")
                          .getArtifactType();
              requireSchema(name, declared(inputs, name, "The artifact").getArtifactType(), actual);
            });
  }

  private void checkOutputs() {
    Kfp.Outputs declared = owner.getOutputDefinitions();
    Kfp.Dag.Results results = owner.getDag().getOutputs();
    require(
        declared.getParametersMap().keySet().equals(results.getParametersMap().keySet())
            && declared.getArtifactsMap().keySet().equals(results.getArtifactsMap().keySet()),
        "A DAG's outputs must be those of its outputDefinitions.");
    declared
        .getParametersMap()
        .forEach(
            (name, output) -> {
              for (Kfp.Dag.Selector from : selectors(results.getParametersOrThrow(name))) {
                requireType(
                    name,
                    output.getParameterType(),
                    outputType(from.getProducerSubtask(), from.getOutputParameterKey()));
              }
            });
    declared
        .getArtifactsMap()
        .forEach(
            (name, output) -> {
              for (var from : results.getArtifactsOrThrow(name).getArtifactSelectorsList()) {
                requireSchema(
                    name,
                    output.getArtifactType(),
                    outputSchema(from.getProducerSubtask(), from.getOutputArtifactKey()));
              }
            });
  }

  private Kfp.Type outputType(String task, String name) {
    return declared(outputsOf(task).getParametersMap(), name, "The output").getParameterType();
  }

  private Kfp.Schema outputSchema(String task, String name) {
    return declared(outputsOf(task).getArtifactsMap(), name, "The output").getArtifactType();
  }

  private Kfp.Outputs outputsOf(String name) {
    Kfp.Task task = declared(owner.getDag().getTasksMap(), name, "The task");
    return PipelineRules.component(pipeline, task).getOutputDefinitions();
  }

  private static void requireSchema(String name, Kfp.Schema wanted, Kfp.Schema actual) {
    if (!List.of(wanted.getSchemaTitle(), actual.getSchemaTitle()).contains("system.Artifact")) {
      requireType(name, wanted.getSchemaTitle(), actual.getSchemaTitle());
    }
  }

  private static void requireType(String name, Object wanted, Object actual) {
    require(
        wanted.equals(actual),
        "'" + name + "' is a " + wanted + ", but is given a " + actual + ".");
  }
}
