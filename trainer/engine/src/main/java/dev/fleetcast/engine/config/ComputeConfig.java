package dev.fleetcast.engine.config;

import dev.fleetcast.models.Description;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The {@code compute} section: how the work is spread. It never changes a forecast. */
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
        int takeoverSeconds) {

  /** The machine type that leaves the choice to Fleetcast. */
  public static final String AUTO = "auto";

  static final ComputeConfig DEFAULTS =
      new ComputeConfig(JobRuntime.VERTEX, 1, AUTO, false, "T4", 1, false, null, 0, false, 180);

  /** A service that runs jobs. */
  public enum JobRuntime {
    VERTEX
  }

  /** How long a worker waits for another's progress. */
  public Duration patience() {
    return Duration.ofSeconds(takeoverSeconds);
  }

  public ComputeConfig {
    Checks.range("compute.workers", workers, 1, 100_000);
    Checks.shape(
        "compute.machine_type",
        machineType,
        AUTO + "|[a-z][a-z0-9]+-[a-z]+-\\d{1,4}g?",
        "n2-standard-8");
    Checks.shape("compute.gpu_type", gpuType, "T4|L4|A100|A100_80GB", "T4, L4, A100 or A100_80GB");
    Checks.range("compute.accelerator_count", acceleratorCount, 1, 8);
    Checks.range("compute.timeout_minutes", timeoutMinutes, 1, 7 * 24 * 60);
    Checks.range("compute.read_max_streams", readMaxStreams, 0, 1_000);
    Checks.range("compute.takeover_seconds", takeoverSeconds, 1, 86_400);
  }
}
