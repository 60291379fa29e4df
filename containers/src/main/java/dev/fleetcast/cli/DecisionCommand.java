package dev.fleetcast.cli;

import dev.fleetcast.engine.Json;
import dev.fleetcast.engine.Text;
import dev.fleetcast.engine.operations.Decision;
import dev.fleetcast.engine.operations.RunHistory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Changes which run of a name {@code v_forecast} shows. */
abstract class DecisionCommand implements Runnable {
  private final Decision decision;

  @SuppressWarnings("NullAway.Init")
  @Spec
  CommandSpec spec;

  @Parameters(paramLabel = "RUN_ID")
  String runId = "";

  @Mixin RegistryOptions registry = new RegistryOptions();

  DecisionCommand(Decision decision) {
    this.decision = decision;
  }

  @Override
  public void run() {
    registry.use(
        found -> {
          String served =
              new RunHistory(found)
                  .decide(runId, decision)
                  .map(RunHistory.Run::id)
                  .orElse("no run");
          spec.commandLine()
              .getOut()
              .println(
                  Text.format(
                      "Run %s is %s. For its name, v_forecast now shows %s.",
                      runId, Json.name(decision), served));
        });
  }

  @Command(
      name = "promote",
      description = "Serves a published run, even a trial, until a later snapshot is published.")
  static final class Promote extends DecisionCommand {
    Promote() {
      super(Decision.PROMOTED);
    }
  }

  @Command(
      name = "withdraw",
      description = "Stops serving a run, which brings the previous one back.")
  static final class Withdraw extends DecisionCommand {
    Withdraw() {
      super(Decision.WITHDRAWN);
    }
  }
}
