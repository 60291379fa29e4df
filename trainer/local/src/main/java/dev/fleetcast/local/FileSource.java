package dev.fleetcast.local;

import dev.fleetcast.engine.InputException;
import dev.fleetcast.engine.Text;
import dev.fleetcast.engine.config.DataConfig;
import dev.fleetcast.engine.source.IdRange;
import dev.fleetcast.engine.source.PanelScan;
import dev.fleetcast.engine.source.PanelSource;
import dev.fleetcast.engine.source.Projection;
import dev.fleetcast.engine.source.RowBatch;
import dev.fleetcast.engine.source.Snapshot;
import dev.fleetcast.engine.source.SourceFacts;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.duckdb.DuckDBResultSet;
import org.jspecify.annotations.Nullable;

/** A panel in CSV or Parquet files. Files cannot be pinned, so a run stops if they change. */
public final class FileSource implements PanelSource {
  private static final int BATCH_ROWS = 32_768;

  private final DuckDb duck;
  private final SourceFiles files;
  private final Projection projection;
  private List<String> stamps = List.of();
  private String fingerprint = "";
  private @Nullable TypedRows typedRows;

  /** Finds the files now, so that files added later stay out of this process's run. */
  public FileSource(DuckDb duck, DataConfig data) {
    if (data.snapshotMillis() != null || data.snapshotMode() != DataConfig.SnapshotMode.AUTO) {
      throw new InputException(
          "data.snapshot_millis and data.snapshot_mode are for BigQuery tables; a file has no past states. Remove them.");
    }
    this.duck = duck;
    this.files = SourceFiles.find(data.sourceTable(), duck);
    this.projection = Projection.of(data);
  }

  /** Whether a file written here would replace part of the source, or join it in a later run. */
  public boolean wouldRead(Path file) {
    return files.wouldMatch(file);
  }

  @Override
  public SourceFacts describe() {
    typedRows();
    long bytes = files.paths().stream().mapToLong(path -> path.toFile().length()).sum();
    boolean parquet = files.format() == SourceFiles.Format.PARQUET;
    return new SourceFacts(
        Text.count(files.paths().size(), parquet ? "Parquet file" : "CSV file"),
        null,
        bytes,
        false,
        parquet,
        false);
  }

  @Override
  public PanelScan preview(@Nullable Integer seriesLimit) {
    return scan(pin(), seriesLimit);
  }

  @Override
  public Snapshot pin() {
    return new Snapshot(
        fingerprint(), System.currentTimeMillis(), System.getProperty("user.name"), null);
  }

  @Override
  public void verify(Snapshot snapshot) {
    if (!fingerprint().equals(snapshot.version())) {
      throw new InputException(
          Text.quote(files.source())
              + " has changed since this run was prepared. Let it finish changing and start a new"
              + " run, with a new --run-key if you gave one.");
    }
  }

  /** Files are never copied. */
  @Override
  public void release(Snapshot snapshot) {}

  private synchronized String fingerprint() {
    List<String> current = files.stamps();
    if (!current.equals(stamps)) {
      fingerprint = files.fingerprint();
      stamps = current;
    }
    return fingerprint;
  }

  @Override
  public PanelScan scan(Snapshot snapshot, @Nullable Integer seriesLimit) {
    return query(snapshot, rows -> new FileScan(duck, rows, projection).run(seriesLimit));
  }

  @Override
  public void read(Snapshot snapshot, IdRange ids, Consumer<RowBatch> sink) {
    String range = "id >= " + DuckSql.text(ids.first()) + " AND id <= " + DuckSql.text(ids.last());
    query(
        snapshot,
        rows ->
            duck.call(
                (connection, statement) -> stream(statement, "FROM " + rows.select(range), sink)));
  }

  private boolean stream(Statement statement, String sql, Consumer<RowBatch> sink)
      throws SQLException, IOException {
    // Only here: a streamed result can lose the text of its error.
    statement.execute("SET SESSION jdbc_stream_results = true");
    RowBatch batch = new RowBatch(projection.values().size());
    try (BufferAllocator allocator = new RootAllocator();
        DuckDBResultSet result = (DuckDBResultSet) statement.executeQuery(sql);
        ArrowReader reader = (ArrowReader) result.arrowExportStream(allocator, BATCH_ROWS)) {
      while (reader.loadNextBatch()) {
        List<FieldVector> columns = reader.getVectorSchemaRoot().getFieldVectors();
        batch.load(
            (VarCharVector) columns.get(0),
            (BigIntVector) columns.get(1),
            columns.stream().skip(2).map(Float8Vector.class::cast).toList());
        sink.accept(batch);
      }
    }
    return true;
  }

  private interface Query<T> {
    T run(TypedRows rows) throws SQLException;
  }

  /** Checks the files before and after, since a change in between can look like any other fault. */
  private <T> T query(Snapshot snapshot, Query<T> query) {
    verify(snapshot);
    TypedRows rows = typedRows();
    T result;
    try {
      result = query.run(rows);
    } catch (SQLException e) {
      verify(snapshot);
      throw rows.explain(e);
    }
    verify(snapshot);
    return result;
  }

  private synchronized TypedRows typedRows() {
    if (typedRows == null) {
      try {
        typedRows = new TypedRows(files, projection, Layout.of(files, duck));
      } catch (SQLException e) {
        throw files.unreadable(e);
      }
    }
    return typedRows;
  }
}
