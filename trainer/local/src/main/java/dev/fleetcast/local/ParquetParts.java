package dev.fleetcast.local;

import dev.fleetcast.engine.RunException;
import dev.fleetcast.engine.registry.Field;
import dev.fleetcast.engine.registry.PartRows;
import dev.fleetcast.engine.registry.PartWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Writes parts by handing their Arrow columns to DuckDB, without a copy. */
public final class ParquetParts implements PartWriter, AutoCloseable {
  /** Forecasts seldom repeat, so building dictionaries and filters for them is wasted work. */
  static final String OPTIONS =
      "FORMAT parquet, WRITE_BLOOM_FILTER false, DICTIONARY_SIZE_LIMIT 8192";

  /** With no threads of its own, DuckDB works on each caller's thread and nobody spins. */
  private final DuckDb duck = new DuckDb(1, Runtime.getRuntime().availableProcessors());

  @Override
  public void write(PartRows rows, Path file) {
    VectorSchemaRoot root = rows.toArrow();
    BufferAllocator allocator = root.getVector(0).getAllocator();
    String columns =
        DuckSql.columns(
            rows.table(), field -> expression(field, rows.constants().get(field.name()), root));
    try (ArrowArrayStream stream = ArrowArrayStream.allocateNew(allocator)) {
      duck.call(
          (connection, statement) -> {
            Data.exportArrayStream(allocator, new OneBatch(allocator, root), stream);
            // The view is visible to all connections, so each part needs its own name.
            String view = "part_" + Long.toHexString(stream.memoryAddress());
            connection.registerArrowStream(view, stream);
            return statement.execute(
                "COPY (SELECT "
                    + columns
                    + " FROM "
                    + view
                    + ") TO "
                    + DuckSql.text(file.toString())
                    + " ("
                    + OPTIONS
                    + "); DROP VIEW "
                    + view);
          });
    } catch (SQLException e) {
      throw new RunException(
          "Cannot write a part: "
              + DuckSql.reason(e)
              + ". Free some space or set TMPDIR, then run the same command again.",
          e);
    }
  }

  @Override
  public void close() {
    duck.close();
  }

  private static String expression(Field field, @Nullable Object constant, VectorSchemaRoot root) {
    if (constant == null) {
      return root.getVector(field.name()) == null ? "NULL" : DuckSql.name(field.name());
    }
    String value =
        constant instanceof Long micros
            ? "make_timestamp(" + micros + ")"
            : DuckSql.text(constant.toString());
    return root.getVector(field.name()) == null
        ? value
        : "coalesce(" + DuckSql.name(field.name()) + ", " + value + ")";
  }

  private static final class OneBatch extends ArrowReader {
    private final VectorSchemaRoot source;
    private boolean loaded;

    OneBatch(BufferAllocator allocator, VectorSchemaRoot source) {
      super(allocator);
      this.source = source;
    }

    @Override
    public boolean loadNextBatch() throws IOException {
      if (loaded) {
        return false;
      }
      prepareLoadNextBatch();
      loadRecordBatch(new VectorUnloader(source).getRecordBatch());
      loaded = true;
      return true;
    }

    @Override
    public long bytesRead() {
      return 0;
    }

    @Override
    protected void closeReadSource() {}

    @Override
    protected Schema readSchema() {
      return source.getSchema();
    }
  }
}
