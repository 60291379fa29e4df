package dev.fleetcast.engine.config;

import dev.fleetcast.engine.Json;
import dev.fleetcast.models.Description;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The {@code compute} section: how the work is spread. Only automl_mode changes a forecast. */
public record ComputeConfig(
    @Description("Where submit starts a run. The run command always works here.")
        JobRuntime runtime,
    @Description("The machines that train at once.") int workers,
    @Description("Each worker's machine, such as n2-standard-8, or auto.") String machineType,
    @Description("Gives each worker GPUs. No built-in model uses one.") boolean useGpu,
    @Description("With use_gpu: T4, L4, A100 or A100_80GB.") String gpuType,
    @Description("With use_gpu: the GPUs of each worker.") int acceleratorCount,
    @Description("Trains on Spot machines. A preempted worker keeps its finished chunks.")
        boolean spot,
    @Description("Stops a training job after this long. Seven days if unset.")
        @Nullable Integer timeoutMinutes,
    @Description("The most Storage Read streams a worker opens; 0 lets BigQuery choose.")
        int readMaxStreams,
    @Description("Keeps fitted models after the run.") boolean persistModels,
    @Description("Seconds without progress after which another worker's job is taken over.")
        int takeoverSeconds,
    @Description("A run is refused if its cloud models are estimated to cost more dollars.")
        double budgetUsd,
    @Description("How Vertex AI trains the vertex_ models.") AutoMlSettings.Mode automlMode,
    @Description("A folder with Google's workflow templates. Taken from Google's image if unset.")
        @Nullable String automlTemplates,
    @Description("The vertex_ models that train or predict at once.") int automlConcurrency,
    @Description("Machines for batch prediction. The next is tried when one is out of stock.")
        List<String> automlPredictionMachines,
    @Description("The most machines of one batch prediction.") int automlPredictionReplicas) {

  /** The machine type that leaves the choice to Fleetcast. */
  public static final String AUTO = "auto";

  static final ComputeConfig DEFAULTS =
      new ComputeConfig(
          JobRuntime.VERTEX,
          1,
          AUTO,
          false,
          "T4",
          1,
          false,
          null,
          0,
          false,
          180,
          100,
          AutoMlSettings.Mode.TABULAR_WORKFLOW,
          null,
          5,
          List.of(
              "n1-highmem-8", "n1-standard-8", "n1-standard-16", "n1-highmem-4", "n1-standard-4"),
          10);

  /** A service that runs jobs. */
  public enum JobRuntime {
    VERTEX
  }

  /** The defaults, but for what changes a forecast. */
  ComputeConfig results() {
    return automlMode == DEFAULTS.automlMode
        ? DEFAULTS
        : Binder.bind(DEFAULTS, Json.MAPPER.valueToTree(Map.of("automl_mode", automlMode)), "");
  }

  /** How long a worker waits for another's progress. */
  public Duration patience() {
    return Duration.ofSeconds(takeoverSeconds);
  }

  public ComputeConfig {
    Checks.range("compute.workers", workers, 1, 100_000);
    Checks.shape("compute.machine_type", machineType, AUTO + "|" + Checks.MACHINE, "n2-standard-8");
    Checks.shape("compute.gpu_type", gpuType, "T4|L4|A100|A100_80GB", "T4, L4, A100 or A100_80GB");
    Checks.range("compute.accelerator_count", acceleratorCount, 1, 8);
    Checks.range("compute.timeout_minutes", timeoutMinutes, 1, 7 * 24 * 60);
    Checks.range("compute.read_max_streams", readMaxStreams, 0, 1_000);
    Checks.range("compute.takeover_seconds", takeoverSeconds, 1, 86_400);
    Checks.require(
        budgetUsd >= 0 && Double.isFinite(budgetUsd),
        "compute.budget_usd is " + budgetUsd + ". Set it to a number of dollars, 0 or more.");
    Checks.range("compute.automl_concurrency", automlConcurrency, 1, 100);
    Checks.require(
        !automlPredictionMachines.isEmpty(),
        "compute.automl_prediction_machines is empty. Name a machine, such as n1-highmem-8.");
    for (String machine : automlPredictionMachines) {
      Checks.shape(
          "compute.automl_prediction_machines",
          String.valueOf(machine),
          Checks.MACHINE,
          "n1-highmem-8");
    }
    Checks.range("compute.automl_prediction_replicas", automlPredictionReplicas, 1, 1_000);
  }
}
