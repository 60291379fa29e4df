package dev.fleetcast.doubles.vertex;

import static java.util.Objects.requireNonNull;

import com.google.cloud.aiplatform.v1.PipelineTaskDetail.State;
import com.google.protobuf.Value;
import io.grpc.Status;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

/** Runs the tasks of one DAG, each as soon as its upstream tasks have ended. */
final class DagRun {
  private final PipelineRun run;
  private final Kfp.Dag dag;
  private final Kfp.Values inputs;
  private final long id;
  private final Map<String, CompletableFuture<Outcome>> outcomes = new TreeMap<>();

  DagRun(PipelineRun run, Kfp.Dag dag, Kfp.Values inputs, long id) {
    this.run = run;
    this.dag = dag;
    this.inputs = inputs;
    this.id = id;
    dag.getTasksMap().keySet().forEach(name -> outcomes.put(name, new CompletableFuture<>()));
  }

  /** A failed task fails its DAG, even if an exit task then succeeds. */
  Outcome run() {
    outcomes.forEach(
        (name, outcome) -> run.services().threads().execute(() -> outcome.complete(runTask(name))));
    List<String> failed = tasksIn(State.FAILED);
    if (!tasksIn(State.CANCELLED).isEmpty()) {
      return Outcome.CANCELLED;
    }
    return failed.isEmpty()
        ? Outcome.of(State.SUCCEEDED, outputs())
        : Outcome.of(
            Refusal.error(
                Status.FAILED_PRECONDITION,
                "The DAG failed because some tasks failed. The failed tasks are: " + failed + "."));
  }

  private List<String> tasksIn(State state) {
    return outcomes.keySet().stream().filter(name -> outcome(name).state() == state).toList();
  }

  private Outcome outcome(String task) {
    return requireNonNull(outcomes.get(task)).join();
  }

  private Outcome runTask(String name) {
    Kfp.Task task = dag.getTasksOrThrow(name);
    List<Outcome> upstream = DagRules.upstream(task).stream().map(this::outcome).toList();
    var detail = new TaskDetail(run, task.getTaskInfo().getName(), id);
    return detail.record(
        () -> {
          if (run.isCancelled()) {
            return Outcome.CANCELLED;
          }
          boolean ready =
              DagRules.isExitTask(task) || upstream.stream().allMatch(Outcome::succeeded);
          return ready && !run.hasFailedFast() ? trigger(task, detail) : Outcome.NOT_TRIGGERED;
        });
  }

  private Outcome trigger(Kfp.Task task, TaskDetail detail) {
    Kfp.Values arguments = arguments(task, detail);
    String condition = task.getTriggerPolicy().getCondition();
    if (!condition.isEmpty() && !Condition.holds(condition, arguments)) {
      return Outcome.NOT_TRIGGERED;
    }
    Kfp.Component component = PipelineRules.component(run.pipeline(), task);
    Kfp.Values bound = Parameters.bind(arguments, component.getInputDefinitions());
    detail.started(bound);
    return component.hasDag()
        ? new DagRun(run, component.getDag(), bound, detail.id()).run()
        : new ContainerTask(run, task, bound, detail).run();
  }

  /** What has no value, such as the output of a task that failed, is left out. */
  private Kfp.Values arguments(Kfp.Task task, TaskDetail detail) {
    var values = Kfp.Values.newBuilder();
    Kfp.Arguments given = task.getInputs();
    given
        .getParametersMap()
        .forEach(
            (name, from) ->
                passedOn(from).ifPresent(value -> values.putParameterValues(name, value)));
    given
        .getArtifactsMap()
        .forEach(
            (name, from) -> passedOn(from).ifPresent(value -> values.putArtifacts(name, value)));
    Placeholders placeholders =
        run.placeholders(detail, Kfp.ExecutorInput.newBuilder().setInputs(values).build());
    given
        .getParametersMap()
        .forEach(
            (name, from) -> {
              if (from.hasRuntimeValue()) {
                values.putParameterValues(
                    name, placeholders.constant(from.getRuntimeValue().getConstant()));
              }
            });
    return values.build();
  }

  private Optional<Value> passedOn(Kfp.Arguments.Parameter from) {
    if (from.hasTaskFinalStatus()) {
      String producer = from.getTaskFinalStatus().getProducerTask();
      return Optional.of(outcome(producer).finalStatus(run.job().getName(), producer));
    }
    Kfp.Arguments.Output output = from.getTaskOutputParameter();
    return from.hasTaskOutputParameter()
        ? parameter(output.getProducerTask(), output.getOutputParameterKey())
        : Optional.ofNullable(
            inputs.getParameterValuesMap().get(from.getComponentInputParameter()));
  }

  private Optional<Kfp.Artifacts> passedOn(Kfp.Arguments.Artifact from) {
    Kfp.Arguments.OutputArtifact output = from.getTaskOutputArtifact();
    return from.hasTaskOutputArtifact()
        ? artifact(output.getProducerTask(), output.getOutputArtifactKey())
        : Optional.ofNullable(inputs.getArtifactsMap().get(from.getComponentInputArtifact()));
  }

  private Kfp.Values outputs() {
    var values = Kfp.Values.newBuilder();
    dag.getOutputs()
        .getParametersMap()
        .forEach(
            (name, output) ->
                DagRules.selectors(output).stream()
                    .flatMap(
                        from ->
                            parameter(from.getProducerSubtask(), from.getOutputParameterKey())
                                .stream())
                    .forEach(value -> values.putParameterValues(name, value)));
    dag.getOutputs()
        .getArtifactsMap()
        .forEach(
            (name, output) ->
                output.getArtifactSelectorsList().stream()
                    .flatMap(
                        from ->
                            artifact(from.getProducerSubtask(), from.getOutputArtifactKey())
                                .stream())
                    .forEach(value -> values.putArtifacts(name, value)));
    return values.build();
  }

  private Optional<Value> parameter(String task, String name) {
    return Optional.ofNullable(outcome(task).outputs().getParameterValuesMap().get(name));
  }

  private Optional<Kfp.Artifacts> artifact(String task, String name) {
    return Optional.ofNullable(outcome(task).outputs().getArtifactsMap().get(name));
  }
}
