package dev.fleetcast.cli;

import dev.fleetcast.engine.registry.Registry;
import dev.fleetcast.engine.store.RunStore;
import dev.fleetcast.local.DuckDb;
import dev.fleetcast.local.FolderStore;
import dev.fleetcast.local.LocalRegistry;
import java.nio.file.Path;
import picocli.CommandLine.Option;

/** Where runs and the registry are kept. */
final class StoreOption {
  private static final Path DEFAULT = Path.of(".fleetcast");

  @Option(
      names = "--store",
      paramLabel = "DIR",
      description = "Where runs and results are kept (default: .fleetcast).")
  Path folder = DEFAULT;

  /** The flag that leads another command here, quoted for a shell; empty for the default. */
  String asFlag() {
    return folder.equals(DEFAULT)
        ? ""
        : " --store '" + folder.toString().replace("'", "'\\''") + "'";
  }

  RunStore store() {
    return new FolderStore(folder);
  }

  Registry registry(DuckDb duck) {
    return new LocalRegistry(duck, folder.resolve("registry"));
  }
}
