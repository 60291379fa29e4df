package dev.fleetcast.cli;

import dev.fleetcast.engine.InputException;
import dev.fleetcast.engine.shard.Rank;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** This process's place among the workers of one run. */
final class RankOptions {
  @Option(names = "--rank", paramLabel = "R", description = "This worker's number, from 0.")
  @Nullable Integer rank;

  @Option(names = "--world-size", paramLabel = "W", description = "The number of workers.")
  @Nullable Integer worldSize;

  Rank resolve() {
    if (rank == null && worldSize == null) {
      return Rank.ONLY;
    }
    if (rank == null || worldSize == null) {
      throw new InputException("--rank and --world-size go together. Give both or neither.");
    }
    return new Rank(rank, worldSize);
  }
}
