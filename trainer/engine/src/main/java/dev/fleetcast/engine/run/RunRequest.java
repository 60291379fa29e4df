package dev.fleetcast.engine.run;

import dev.fleetcast.engine.Digests;
import dev.fleetcast.engine.config.RunConfig;
import dev.fleetcast.engine.source.Snapshot;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a process was asked to run.
 *
 * @param trial whether overrides changed the results of the config file
 * @param build see {@link Build}
 * @param runKey the name under which a run's processes find each other, or null for the run id
 */
public record RunRequest(RunConfig config, boolean trial, String build, @Nullable String runKey) {
  /** The run's name and a digest of all that decides its results: new data is a new run. */
  String runId(Snapshot snapshot) {
    // Keeping models changes no forecast, but a run that kept none cannot stand in.
    boolean keeps = config.compute().persistModels();
    return RunId.prefix(config.runName())
        + Digests.ofJson(List.of(build, snapshot.version(), config.results(), trial, keeps));
  }
}
