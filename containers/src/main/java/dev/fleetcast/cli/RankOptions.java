package dev.fleetcast.cli;

import dev.fleetcast.engine.config.RunConfig;
import dev.fleetcast.engine.fleet.Placement;
import dev.fleetcast.engine.shard.Rank;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** This process's place among the workers of one run. */
final class RankOptions {
  @Option(
      names = "--rank",
      paramLabel = "R",
      description =
          "This worker's number, from 0. Vertex AI, Kubernetes, Cloud Run and Batch set it.")
  @Nullable Integer rank;

  @Option(names = "--world-size", paramLabel = "W", description = "The number of workers.")
  @Nullable Integer worldSize;

  Rank resolve(RunConfig config) {
    return new Placement(System.getenv()).rank(rank, worldSize, config.compute().workers());
  }
}
