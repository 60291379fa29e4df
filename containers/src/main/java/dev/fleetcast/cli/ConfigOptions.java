package dev.fleetcast.cli;

import dev.fleetcast.engine.config.ConfigSource;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The config file, and the flags that override it. */
final class ConfigOptions {
  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "CONFIG",
      description = "A JSON or YAML config. Flags override it.")
  @Nullable Path file;

  @Option(
      names = "--source",
      paramLabel = "FILE",
      description = "A CSV or Parquet file, folder or quoted glob.")
  @Nullable String source;

  @Option(names = "--horizon", paramLabel = "N", description = "Periods to forecast (default: 28).")
  @Nullable Integer horizon;

  @Option(
      names = "--models",
      split = ",",
      paramLabel = "NAME",
      description = "The models to fit (default: auto).")
  @Nullable List<String> models;

  @Option(
      names = "--set",
      paramLabel = "KEY=VALUE",
      description = "Sets any config key, such as data.target_col=units.")
  List<String> assignments = new ArrayList<>();

  ConfigSource read() {
    ConfigSource config = file == null ? ConfigSource.empty() : ConfigSource.read(file);
    for (String assignment : assignments) {
      config = config.set(assignment);
    }
    if (source != null) {
      config = config.with("data.source_table", source);
    }
    if (horizon != null) {
      config = config.with("data.horizon", horizon);
    }
    return models == null
        ? config
        : config.with("models", models.stream().map(String::strip).toList());
  }
}
