package dev.fleetcast.engine.store;

import dev.fleetcast.engine.backtest.FoldPlan;
import dev.fleetcast.engine.config.RunConfig;
import dev.fleetcast.engine.grid.Profile;
import dev.fleetcast.engine.shard.Chunk;
import dev.fleetcast.engine.source.Snapshot;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a run's workers must agree on. It is written once, by {@code prepare}.
 *
 * @param trial whether overrides changed the results of the config file
 * @param foldPlan null if the backtest is off
 * @param createdAt microseconds since 1970
 */
public record Manifest(
    int formatVersion,
    String build,
    String runId,
    RunConfig config,
    boolean trial,
    Snapshot snapshot,
    long createdAt,
    Profile profile,
    @Nullable FoldPlan foldPlan,
    List<Chunk> chunks) {

  /** The layout of the run store and the registry. */
  public static final int FORMAT_VERSION = 1;

  /** This run under a config with the same results, whose compute settings may differ. */
  public Manifest workedAs(RunConfig own) {
    return new Manifest(
        formatVersion, build, runId, own, trial, snapshot, createdAt, profile, foldPlan, chunks);
  }
}
