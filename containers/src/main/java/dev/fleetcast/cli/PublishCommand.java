package dev.fleetcast.cli;

import picocli.CommandLine.Command;

@Command(name = "publish", description = "Makes a fully trained run visible in the registry.")
final class PublishCommand extends StepCommand {
  @Override
  void run(Session session) {
    session.publish(session.findPrepared());
  }
}
