package dev.fleetcast.engine.registry;

import java.nio.file.Path;

/** Encodes parts. It is called from several threads at once. */
public interface PartWriter {
  /** Writes a Parquet file with every column of the rows' table, in the rows' order. */
  void write(PartRows rows, Path file);
}
