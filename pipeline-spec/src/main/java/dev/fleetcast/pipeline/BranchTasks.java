package dev.fleetcast.pipeline;

import dev.fleetcast.engine.config.AutoMlSettings;
import dev.fleetcast.engine.config.RunConfig;
import dev.fleetcast.pipeline.kfp.RunPlaceholders;
import dev.fleetcast.pipeline.kfp.Task;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BiFunction;

/**
 * The tasks of a pipeline's cloud models: a group for each, with a task for each step.
 *
 * @param command makes a task of this name that runs {@code branch} with these flags
 */
record BranchTasks(RunConfig config, BiFunction<String, List<String>, Task> command) {
  /** Past {@code compute.automl_concurrency}, each Vertex model waits for an earlier one to end. */
  List<Task> groups() {
    List<Task> groups = new ArrayList<>();
    List<Task> limited = new ArrayList<>();
    Set<String> taken = new HashSet<>();
    config
        .cloudModels()
        .forEach(
            (model, settings) -> {
              Task group = group(model, nameOf(model, taken));
              if (settings instanceof AutoMlSettings) {
                int ahead = limited.size() - config.compute().automlConcurrency();
                if (ahead >= 0) {
                  group.afterAnyOutcomeOf(limited.get(ahead));
                }
                limited.add(group);
              }
              groups.add(group);
            });
    return groups;
  }

  private Task group(String model, String name) {
    List<Task> steps = new ArrayList<>();
    for (BranchStep step : BranchStep.values()) {
      Task task =
          command.apply(
              step.word() + "-" + name,
              List.of(
                  "--model=" + model,
                  "--step=" + step.word(),
                  "--pipeline=" + RunPlaceholders.JOB_RESOURCE_NAME));
      steps.add(steps.isEmpty() ? task : task.after(steps.get(steps.size() - 1)));
    }
    return Task.group(name, steps);
  }

  /** In lower-case letters, digits and dashes. Tags that differ only otherwise get a number. */
  private static String nameOf(String model, Set<String> taken) {
    String words = model.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
    String name = words;
    for (int copy = 2; !taken.add(name); copy++) {
      name = words + "-" + copy;
    }
    return name;
  }
}
