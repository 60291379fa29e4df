package dev.fleetcast.cli;

import dev.fleetcast.engine.config.CloudConfig;
import dev.fleetcast.engine.registry.Registry;
import dev.fleetcast.local.DuckDb;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that lead to a registry, for commands that need no source. */
final class RegistryOptions {
  @Option(
      names = "--config",
      paramLabel = "CONFIG",
      description = "A config whose cloud section names the registry.")
  @Nullable Path config;

  @Mixin SetOption overrides = new SetOption();
  @Mixin StoreOption store = new StoreOption();

  void use(Consumer<Registry> work) {
    CloudConfig cloud = overrides.over(config).cloud();
    try (DuckDb duck = new DuckDb(Runtime.getRuntime().availableProcessors());
        Adapters adapters = new Adapters(duck, cloud, store.location)) {
      work.accept(adapters.registry(cloud));
    }
  }
}
