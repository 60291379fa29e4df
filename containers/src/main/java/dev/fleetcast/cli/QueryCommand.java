package dev.fleetcast.cli;

import dev.fleetcast.engine.config.CloudConfig;
import dev.fleetcast.local.DuckDb;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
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

  @Option(
      names = "--config",
      paramLabel = "CONFIG",
      description = "A config whose cloud section names the registry.")
  @Nullable Path config;

  @Mixin SetOption overrides = new SetOption();
  @Mixin StoreOption store = new StoreOption();

  @Override
  public void run() {
    CloudConfig cloud = overrides.over(config).cloud();
    try (DuckDb duck = new DuckDb(Runtime.getRuntime().availableProcessors());
        Adapters adapters = new Adapters(duck, cloud, store.location)) {
      TextTable table = new TextTable(spec.commandLine().getOut());
      adapters.registry(cloud).query(sql, table);
      table.finish();
    }
  }
}
