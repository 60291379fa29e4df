package dev.fleetcast.engine;

import dev.fleetcast.engine.config.ConfigSource;
import dev.fleetcast.engine.config.RunConfig;

/** Configs for tests. */
public final class Configs {
  private Configs() {}

  /** The defaults for some file, with these {@code key=value} overrides. */
  public static RunConfig with(String... assignments) {
    ConfigSource config = ConfigSource.empty().set("data.source_table=/data/sales.csv");
    for (String assignment : assignments) {
      config = config.set(assignment);
    }
    return config.resolve();
  }
}
