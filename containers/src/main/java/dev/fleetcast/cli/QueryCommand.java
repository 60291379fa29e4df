package dev.fleetcast.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "query",
    description =
        "Runs SQL on the registry's tables and views, such as v_forecast, and prints a table.")
final class QueryCommand implements Runnable {
  @SuppressWarnings("NullAway.Init")
  @Spec
  CommandSpec spec;

  @Parameters(paramLabel = "SQL")
  String sql = "";

  @Mixin RegistryOptions registry = new RegistryOptions();

  @Override
  public void run() {
    TextTable table = new TextTable(spec.commandLine().getOut());
    registry.use(found -> found.query(sql, table));
    table.finish();
  }
}
