package dev.fleetcast.local;

import dev.fleetcast.engine.contract.RegistryContract;
import dev.fleetcast.engine.registry.PartWriter;
import dev.fleetcast.engine.registry.Registry;
import dev.fleetcast.engine.store.RunStore;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

class LocalRegistryTest extends RegistryContract {
  private final DuckDb duck = new DuckDb(2);
  private final ParquetParts parts = new ParquetParts();
  @TempDir Path folder;

  @AfterEach
  void close() {
    duck.close();
    parts.close();
  }

  @Override
  protected RunStore store() {
    return new FolderStore(awkwardFolder());
  }

  @Override
  protected Registry registry() {
    return new LocalRegistry(duck, awkwardFolder().resolve("registry"));
  }

  @Override
  protected PartWriter partWriter() {
    return parts;
  }

  private Path awkwardFolder() {
    return folder.resolve("it's [1]").resolve("ts_id=7");
  }
}
