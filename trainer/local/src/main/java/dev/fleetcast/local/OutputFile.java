package dev.fleetcast.local;

import dev.fleetcast.engine.InputException;
import dev.fleetcast.engine.RunException;
import dev.fleetcast.engine.Scratch;
import dev.fleetcast.engine.Text;
import dev.fleetcast.engine.store.Part;
import dev.fleetcast.engine.store.RunStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;

/** A CSV or Parquet file that the user asked for. It appears whole, or the old one stays. */
public final class OutputFile {
  private final Path path;
  private final String options;

  /** Checks the name and folder now, before any work is spent. */
  public OutputFile(Path path) {
    this.path = path.toAbsolutePath().normalize();
    String name = String.valueOf(path.getFileName()).toLowerCase(Locale.ROOT);
    if (name.endsWith(".parquet")) {
      options = ParquetParts.OPTIONS;
    } else if (name.endsWith(".csv") || name.endsWith(".csv.gz")) {
      options = "FORMAT csv, HEADER true, COMPRESSION " + (name.endsWith(".gz") ? "gzip" : "none");
    } else {
      throw new InputException(
          "--output is "
              + Text.quote(path.toString())
              + ". End its name with .csv, .csv.gz or .parquet.");
    }
    Path folder = this.path.resolveSibling("");
    if (!Files.isDirectory(folder) || !Files.isWritable(folder) || Files.isDirectory(path)) {
      throw new InputException(
          "Cannot write "
              + Text.quote(path.toString())
              + ". Give --output a file name in a folder that exists and is writable.");
    }
  }

  public Path path() {
    return path;
  }

  /** Writes the parts' rows, in order. */
  public void writeParts(DuckDb duck, RunStore store, List<Part> parts) {
    try (Scratch scratch = new Scratch()) {
      List<Path> files = new ArrayList<>();
      for (Part part : parts) {
        files.add(scratch.file(files.size() + ".parquet"));
        store.download(part.key(), files.get(files.size() - 1));
      }
      write(duck, "FROM " + DuckSql.parts(files), "");
    }
  }

  /** Writes a query's rows, after the statements that it depends on. */
  void write(DuckDb duck, String query, String setUp) {
    Path draft = path.resolveSibling("." + UUID.randomUUID() + ".draft");
    try {
      try {
        duck.execute(
            setUp
                + "COPY ("
                + query
                + ") TO "
                + DuckSql.text(draft.toString())
                + " ("
                + options
                + ")");
        Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
    } catch (SQLException | IOException e) {
      throw new RunException(
          "Cannot write "
              + path
              + ": "
              + e.getMessage()
              + ". Fix that and run the same command again.",
          e);
    }
  }
}
