package dev.fleetcast.cli;

import dev.fleetcast.engine.config.ConfigSource;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Overrides of any config key. */
final class SetOption {
  @Option(
      names = "--set",
      paramLabel = "KEY=VALUE",
      description = "Sets any config key, such as data.target_col=units.")
  List<String> assignments = new ArrayList<>();

  ConfigSource over(@Nullable Path file) {
    return applyTo(read(file));
  }

  static ConfigSource read(@Nullable Path file) {
    return file == null ? ConfigSource.empty() : ConfigSource.read(file);
  }

  ConfigSource applyTo(ConfigSource given) {
    ConfigSource config = given;
    for (String assignment : assignments) {
      config = config.set(assignment);
    }
    return config;
  }
}
