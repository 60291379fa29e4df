package dev.fleetcast.engine.run;

import dev.fleetcast.engine.config.RunConfig;
import dev.fleetcast.engine.source.Snapshot;
import java.util.List;
import java.util.Locale;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * What a process was asked to run.
 *
 * @param trial whether overrides changed the results of the config file
 * @param build see {@link Build}
 * @param runKey the name under which a run's processes find each other, or null for the run id
 */
public record RunRequest(RunConfig config, boolean trial, String build, @Nullable String runKey) {
  private static final int LONGEST_SLUG = 60;

  /** The run's name and a digest of all that decides its results: new data is a new run. */
  String runId(Snapshot snapshot) {
    String words = config.runName().toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
    String slug = StringUtils.strip(StringUtils.left(words, LONGEST_SLUG), "-");
    return (slug.isEmpty() ? "run" : slug)
        + "-"
        + Digests.ofJson(List.of(build, snapshot.version(), config.results(), trial));
  }
}
