package dev.fleetcast.cli;

import dev.fleetcast.engine.config.ConfigSchema;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "schema",
    description = "Prints the JSON Schema of a config, for editors and validators.")
final class SchemaCommand implements Runnable {
  @SuppressWarnings("NullAway.Init")
  @Spec
  CommandSpec spec;

  @Override
  public void run() {
    spec.commandLine().getOut().println(ConfigSchema.ofConfig().toPrettyString());
  }
}
