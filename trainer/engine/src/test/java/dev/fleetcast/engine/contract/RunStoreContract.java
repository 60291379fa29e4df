package dev.fleetcast.engine.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetcast.engine.RunException;
import dev.fleetcast.engine.Workers;
import dev.fleetcast.engine.store.RunStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the engine relies on in every run store. */
public abstract class RunStoreContract {
  /** A store that is empty when each test starts. */
  protected abstract RunStore store();

  private static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }

  @Test
  void keepsTheFirstContentOfAKey() {
    RunStore store = store();
    assertThat(store.read("runs/a/manifest.json")).isEmpty();
    assertThat(store.createIfAbsent("runs/a/manifest.json", bytes("first")))
        .isEqualTo(bytes("first"));
    assertThat(store.createIfAbsent("runs/a/manifest.json", bytes("second")))
        .isEqualTo(bytes("first"));
    assertThat(store.read("runs/a/manifest.json")).contains(bytes("first"));
  }

  @Test
  void tellsRacingWritersTheSameWinner() {
    RunStore store = store();
    int writers = 8;
    Set<String> winners = new HashSet<>();
    try (Workers<byte[]> workers = new Workers<>(writers)) {
      for (int i = 0; i < writers; i++) {
        byte[] content = bytes(("writer " + i).repeat(2_000));
        workers.submit(() -> store.createIfAbsent("race", content));
      }
      for (int i = 0; i < writers; i++) {
        winners.add(new String(workers.next(), UTF_8));
      }
    }
    assertThat(winners).singleElement().asString().hasSize(16_000);
  }

  @Test
  void replacesContentThatIsPut() {
    RunStore store = store();
    store.put("beats/0", bytes("1"));
    store.put("beats/0", bytes("2"));
    assertThat(store.read("beats/0")).contains(bytes("2"));
    assertThat(store.list("beats/")).containsExactly("beats/0");
  }

  @Test
  void listsOnlyTheKeysUnderAFolderInOrder() {
    RunStore store = store();
    for (String key : List.of("runs/a/z", "runs/a/deep/b", "runs/ab/c", "keys/a")) {
      store.createIfAbsent(key, bytes(key));
    }
    assertThat(store.list("runs/a/")).containsExactly("runs/a/deep/b", "runs/a/z");
    assertThat(store.list("absent/")).isEmpty();
  }

  @Test
  void deletesOneKeyOrOneFolder() {
    RunStore store = store();
    List.of("runs/a/1", "runs/a/deep/2", "runs/ab/3", "runs/ab/34")
        .forEach(key -> store.createIfAbsent(key, new byte[0]));
    List.of("runs/a/", "runs/ab/3", "runs/absent", "absent/").forEach(store::delete);
    assertThat(store.list("runs/")).containsExactly("runs/ab/34");
  }

  @Test
  void givesBackAnUploadedFile(@TempDir Path folder) throws IOException {
    byte[] content = new byte[3_000_000];
    new Random(1).nextBytes(content);
    RunStore store = store();
    store.upload("parts/one.parquet", Files.write(folder.resolve("up"), content));
    store.download("parts/one.parquet", folder.resolve("down"));
    assertThat(folder.resolve("down")).hasBinaryContent(content);
  }

  @Test
  void namesAMissingFile(@TempDir Path folder) {
    assertThatThrownBy(() -> store().download("parts/lost.parquet", folder.resolve("down")))
        .isInstanceOf(RunException.class)
        .hasMessageContaining("parts/lost.parquet");
  }
}
