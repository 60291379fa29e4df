package dev.fleetcast.doubles;

import com.google.common.base.Suppliers;
import com.google.protobuf.ByteString;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads Parquet with DuckDB, giving columns the types that BigQuery gives them. */
final class ParquetFiles {
  /** Kept open for the JVM's life, since opening a database costs more than a small load. */
  private static final Supplier<Connection> DATABASE = Suppliers.memoize(ParquetFiles::open);

  private ParquetFiles() {}

  static synchronized Rows read(List<ByteString> files, boolean inferLists) {
    List<Rows> parts = files.stream().map(file -> read(file, inferLists)).toList();
    // BigQuery takes the schema from the last file.
    List<Column> columns = parts.get(parts.size() - 1).columns;
    for (Rows part : parts) {
      if (!part.columns.equals(columns)) {
        throw ServiceError.invalid(
            "Error while reading data, error message: the Parquet files have different schemas.");
      }
    }
    return new Rows(columns, parts.stream().flatMap(part -> part.values().stream()).toList());
  }

  private static Connection open() {
    var settings = new java.util.Properties();
    settings.putAll(
        Map.of(
            "autoinstall_known_extensions",
            "false",
            "autoload_known_extensions",
            "false",
            "threads",
            "1"));
    try {
      return DriverManager.getConnection("jdbc:duckdb:", settings);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private static Rows read(ByteString content, boolean inferLists) {
    try {
      Path file = Files.write(Files.createTempFile("load", ".parquet"), content.toByteArray());
      try {
        return read("'" + file.toString().replace("'", "''") + "'", inferLists);
      } finally {
        Files.delete(file);
      }
    } catch (SQLException e) {
      throw ServiceError.invalid(
          "Error while reading data, error message: Input file is not in Parquet format. "
              + e.getMessage());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Rows read(String quotedPath, boolean inferLists) throws SQLException {
    try (var statement = DATABASE.get().createStatement()) {
      Set<String> required = new HashSet<>();
      try (ResultSet fields =
          statement.executeQuery(
              "SELECT name FROM parquet_schema("
                  + quotedPath
                  + ") WHERE repetition_type = 'REQUIRED' AND type IS NOT NULL")) {
        while (fields.next()) {
          required.add(fields.getString(1));
        }
      }
      try (ResultSet result =
          statement.executeQuery(
              "SELECT * FROM read_parquet(" + quotedPath + ", hive_partitioning = false)")) {
        List<Column> columns = new ArrayList<>();
        var metadata = result.getMetaData();
        for (int i = 1; i <= metadata.getColumnCount(); i++) {
          Column column =
              column(metadata.getColumnName(i), metadata.getColumnTypeName(i), inferLists);
          columns.add(
              required.contains(column.name()) ? column.with(Column.Mode.REQUIRED) : column);
        }
        List<List<Object>> rows = new ArrayList<>();
        while (result.next()) {
          List<Object> row = new ArrayList<>();
          for (int i = 1; i <= columns.size(); i++) {
            row.add(value(result, i));
          }
          rows.add(Cells.coerceRow(columns, row));
        }
        return new Rows(columns, rows);
      }
    }
  }

  private static Column column(String name, String duckType, boolean inferLists) {
    if (duckType.endsWith("[]")) {
      if (!inferLists) {
        throw ServiceError.invalid(
            "Field "
                + name
                + " is a Parquet list, which loads as a RECORD unless list inference is enabled.");
      }
      return column(name, duckType.substring(0, duckType.length() - 2), false)
          .with(Column.Mode.REPEATED);
    }
    ColumnType type =
        switch (duckType.replaceAll("\\(.*", "")) {
          case "VARCHAR" -> ColumnType.STRING;
          case "BLOB" -> ColumnType.BYTES;
          case "TINYINT",
              "SMALLINT",
              "INTEGER",
              "BIGINT",
              "UTINYINT",
              "USMALLINT",
              "UINTEGER",
              "UBIGINT" ->
              ColumnType.INT64;
          case "FLOAT", "DOUBLE" -> ColumnType.FLOAT64;
          case "BOOLEAN" -> ColumnType.BOOL;
          case "DECIMAL" -> ColumnType.NUMERIC;
          case "DATE" -> ColumnType.DATE;
          case "TIME" -> ColumnType.TIME;
          case "TIMESTAMP", "TIMESTAMP WITH TIME ZONE" -> ColumnType.TIMESTAMP;
          case "JSON" -> throw ServiceError.invalid("Unsupported field type: JSON");
          default -> throw ServiceError.unsupported("the Parquet type " + duckType);
        };
    return Column.of(name, type, List.of());
  }

  private static @Nullable Object value(ResultSet result, int index) throws SQLException {
    Object value = result.getObject(index);
    if (value instanceof java.sql.Array array) {
      List<Object> elements = new ArrayList<>();
      try (ResultSet items = array.getResultSet()) {
        while (items.next()) {
          elements.add(value(items, 2));
        }
      }
      return elements;
    }
    if (value instanceof java.sql.Timestamp || value instanceof LocalDateTime) {
      return result.getObject(index, LocalDateTime.class).toInstant(ZoneOffset.UTC);
    }
    if (value instanceof java.sql.Blob blob) {
      return blob.getBytes(1, (int) blob.length());
    }
    return value instanceof OffsetDateTime time ? time.toInstant() : value;
  }
}
