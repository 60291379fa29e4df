package dev.fleetcast.cli;

import dev.fleetcast.engine.config.CloudConfig;
import dev.fleetcast.engine.config.RunConfig;
import dev.fleetcast.engine.registry.Registry;
import dev.fleetcast.engine.run.Build;
import dev.fleetcast.engine.source.PanelSource;
import dev.fleetcast.engine.store.RunStore;
import dev.fleetcast.local.DuckDb;
import dev.fleetcast.local.FileSource;
import dev.fleetcast.local.FolderStore;
import dev.fleetcast.local.LocalRegistry;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Chooses the adapter behind each port, and closes them. */
final class Adapters implements AutoCloseable {
  private static final String DEFAULT_STORE = ".fleetcast";

  private final DuckDb duck;
  private final @Nullable String storeFlag;

  /**
   * Opens nothing yet but the caller's DuckDB, which stays the caller's.
   *
   * @param storeFlag the value of {@code --store}, if given
   */
  Adapters(DuckDb duck, CloudConfig cloud, @Nullable String storeFlag) {
    this.duck = duck;
    this.storeFlag = storeFlag;
  }

  /** Names the code that decides a run's numbers. */
  static String build() {
    return Build.of(FileSource.class);
  }

  PanelSource source(RunConfig config) {
    return new FileSource(duck, config.data());
  }

  RunStore store() {
    return new FolderStore(folder());
  }

  Registry registry() {
    return new LocalRegistry(duck, folder().resolve("registry"));
  }

  /** The flags that lead {@code query} to this registry, each after a space. */
  String queryFlags() {
    return storeFlag == null ? "" : " --store '" + storeFlag.replace("'", "'\\''") + "'";
  }

  private Path folder() {
    return Path.of(Objects.requireNonNullElse(storeFlag, DEFAULT_STORE));
  }

  @Override
  public void close() {}
}
