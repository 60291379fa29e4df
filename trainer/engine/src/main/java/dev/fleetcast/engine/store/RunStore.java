package dev.fleetcast.engine.store;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The port to the place where a run's processes meet. Keys are paths with forward slashes. */
public interface RunStore {
  /** Where the store is, as a user would write it. */
  String location();

  /**
   * Stores the content unless the key exists. Readers see all of it or nothing.
   *
   * @return what the key now holds: this content, or that of whoever came first
   */
  byte[] createIfAbsent(String key, byte[] content);

  /** Stores the content in place of what the key held. Only signs of life are replaced. */
  void put(String key, byte[] content);

  Optional<byte[]> read(String key);

  /** The keys under a folder such as {@code runs/}, at any depth, sorted. */
  List<String> list(String folder);

  /** Removes a key, or a folder such as {@code runs/a/} with all in it. It need not exist. */
  void delete(String keyOrFolder);

  /** Stores a finished file under a key that only this caller uses, and may remove the file. */
  void upload(String key, Path file);

  /** Makes a stored file readable at {@code target}, which must not exist or be written to. */
  void download(String key, Path target);
}
