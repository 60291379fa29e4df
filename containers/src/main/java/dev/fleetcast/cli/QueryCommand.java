package dev.fleetcast.cli;

import dev.fleetcast.local.DuckDb;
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

  @Mixin StoreOption store = new StoreOption();

  @Override
  public void run() {
    try (DuckDb duck = new DuckDb(Runtime.getRuntime().availableProcessors())) {
      TextTable table = new TextTable(spec.commandLine().getOut());
      store.registry(duck).query(sql, table);
      table.finish();
    }
  }
}
