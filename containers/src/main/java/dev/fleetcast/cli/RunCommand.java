package dev.fleetcast.cli;

import dev.fleetcast.engine.shard.Rank;
import dev.fleetcast.engine.store.Manifest;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "run",
    description = "Prepares, trains and publishes a run. Repeat it to resume one that stopped.")
final class RunCommand extends StepCommand {
  @Mixin RankOptions ranks = new RankOptions();

  @Override
  void run(Session session) {
    Rank rank = ranks.resolve();
    Manifest manifest = session.prepare();
    session.train(manifest, rank);
    session.publishIfComplete(manifest);
  }
}
