package dev.fleetcast.pipeline.kfp;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A step of a pipeline, built up by chained calls: a container, or a group of tasks. */
public final class Task {
  /** What a task runs. */
  sealed interface Body {}

  record Group(List<Task> tasks) implements Body {}

  /** With no command, the image's entry point gets the arguments. No shell reads them. */
  public record Container(String image, List<String> command, List<String> args) implements Body {}

  /** The least machine that a container needs. */
  record Size(int cpus, int gigabytes) {}

  final String name;
  final Body body;
  final Map<Parameter, Argument> inputs = new LinkedHashMap<>();
  final List<Parameter> outputs = new ArrayList<>();
  final List<Artifact> artifacts = new ArrayList<>();
  final Set<String> upstream = new TreeSet<>();
  boolean runsAfterFailure;
  int retries;
  @Nullable Size size;

  private Task(String name, Body body) {
    this.name = name;
    this.body = body;
  }

  public static Task of(String name, Container container) {
    return new Task(name, container);
  }

  /** A group passes on the pipeline parameters that its tasks read. */
  public static Task group(String name, List<Task> tasks) {
    Task group = new Task(name, new Group(List.copyOf(tasks)));
    for (Task task : tasks) {
      for (Argument argument : task.inputs.values()) {
        if (argument instanceof Argument.OfPipeline read) {
          group.inputs.put(
              Parameter.of(nameInGroup(read.parameter()), read.parameter().type()), read);
        }
      }
    }
    return group;
  }

  static String nameInGroup(Parameter ofPipeline) {
    return "pipelinechannel--" + ofPipeline.name();
  }

  /** Takes each of these pipeline parameters as an input of the same name. */
  public Task reads(List<Parameter> ofPipeline) {
    for (Parameter parameter : ofPipeline) {
      inputs.put(
          Parameter.of(parameter.name(), parameter.type()), new Argument.OfPipeline(parameter));
    }
    return this;
  }

  /** Takes another task's output as an input of the same name. */
  public Task reads(Task producer, Parameter output) {
    inputs.put(output, new Argument.Output(producer.name, output.name()));
    return after(producer);
  }

  public Task given(Parameter input, Object constant) {
    inputs.put(input, new Argument.Constant(constant));
    return this;
  }

  public Task gives(List<Parameter> parameters, List<Artifact> shown) {
    outputs.addAll(parameters);
    artifacts.addAll(shown);
    return this;
  }

  public Task after(Task other) {
    upstream.add(other.name);
    return this;
  }

  /** Runs once the group has succeeded or failed, and is told which. A cancelled run skips it. */
  public Task onExitOf(Task group, Parameter finalStatus) {
    inputs.put(finalStatus, new Argument.FinalStatus(group.name));
    return afterAnyOutcomeOf(group);
  }

  /** Runs once the group has ended, however. This must be all that the task waits for. */
  public Task afterAnyOutcomeOf(Task group) {
    runsAfterFailure = true;
    return after(group);
  }

  public Task retries(int count) {
    retries = count;
    return this;
  }

  public Task needs(int cpus, int gigabytes) {
    size = new Size(cpus, gigabytes);
    return this;
  }
}
