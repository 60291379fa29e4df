package dev.fleetcast.engine.config;

import dev.fleetcast.models.Description;
import java.time.Duration;

/** The {@code compute} section: how the work is spread. It never changes a forecast. */
public record ComputeConfig(
    @Description("The workers that plan assumes, and the world size of a Kubernetes Indexed Job.")
        int workers,
    @Description("The most Storage Read streams a worker opens; 0 lets BigQuery choose.")
        int readMaxStreams,
    @Description("Seconds without progress after which another worker's job is taken over.")
        int takeoverSeconds) {

  static final ComputeConfig DEFAULTS = new ComputeConfig(1, 0, 180);

  /** How long a worker waits for another's progress. */
  public Duration patience() {
    return Duration.ofSeconds(takeoverSeconds);
  }

  public ComputeConfig {
    Checks.range("compute.workers", workers, 1, 100_000);
    Checks.range("compute.read_max_streams", readMaxStreams, 0, 1_000);
    Checks.range("compute.takeover_seconds", takeoverSeconds, 1, 86_400);
  }
}
