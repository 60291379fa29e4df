package dev.fleetcast.local;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetcast.engine.RunException;
import dev.fleetcast.engine.contract.RunStoreContract;
import dev.fleetcast.engine.store.RunStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FolderStoreTest extends RunStoreContract {
  @TempDir Path folder;

  @Override
  protected RunStore store() {
    return new FolderStore(folder.resolve("store"));
  }

  @Test
  void explainsAStoreThatCannotBeWritten() throws IOException {
    Files.writeString(folder.resolve("store"), "a file, not a folder");
    assertThatThrownBy(() -> store().createIfAbsent("runs/a", new byte[1]))
        .isInstanceOf(RunException.class)
        .hasMessageContaining("--store");
  }
}
