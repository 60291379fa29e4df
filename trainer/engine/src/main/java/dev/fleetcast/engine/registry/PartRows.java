package dev.fleetcast.engine.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetcast.engine.calendar.Times;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.TimeStampMicroVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;

/**
 * A chunk's rows of one table, on their way to a part. A column is constant, or set row by row, or
 * else NULL; only those set row by row take memory.
 */
public final class PartRows implements AutoCloseable {
  private final Table table;
  private final BufferAllocator allocator;
  private final int expectedRows;
  private final Map<String, Object> constants = new HashMap<>();
  private final Map<String, FieldVector> vectors = new LinkedHashMap<>();
  private int row;

  public PartRows(Table table, BufferAllocator allocator, int expectedRows) {
    this.table = table;
    this.allocator = allocator;
    this.expectedRows = expectedRows;
  }

  public Table table() {
    return table;
  }

  public int size() {
    return row;
  }

  /** Gives this text, or this time in microseconds, to every row that sets none of its own. */
  public PartRows constant(String column, Object value) {
    constants.put(table.field(column).name(), value);
    return this;
  }

  public Map<String, Object> constants() {
    return constants;
  }

  /** Takes UTF-8, so that an id is encoded once for all of its rows. */
  public PartRows text(String column, byte[] utf8) {
    ((VarCharVector) vector(column)).setSafe(row, utf8);
    return this;
  }

  public PartRows text(String column, String value) {
    return text(column, value.getBytes(UTF_8));
  }

  /** Leaves NULL for a value that is not finite. */
  public PartRows number(String column, double value) {
    if (Double.isFinite(value)) {
      ((Float8Vector) vector(column)).setSafe(row, value);
    }
    return this;
  }

  public PartRows count(String column, long value) {
    ((BigIntVector) vector(column)).setSafe(row, value);
    return this;
  }

  public PartRows time(String column, long micros) {
    ((TimeStampMicroVector) vector(column)).setSafe(row, micros);
    return this;
  }

  public PartRows date(String column, long micros) {
    ((DateDayVector) vector(column)).setSafe(row, (int) Math.floorDiv(micros, Times.DAY));
    return this;
  }

  public void endRow() {
    row++;
  }

  /** The columns that were set row by row. They stay owned by this object. */
  public VectorSchemaRoot toArrow() {
    VectorSchemaRoot root = new VectorSchemaRoot(vectors.values());
    root.setRowCount(row);
    return root;
  }

  private FieldVector vector(String column) {
    FieldVector vector = vectors.get(column);
    return vector != null ? vector : addVector(column);
  }

  private FieldVector addVector(String column) {
    FieldVector vector =
        switch (table.field(column).type()) {
          case STRING -> new VarCharVector(column, allocator);
          case INT64 -> new BigIntVector(column, allocator);
          case FLOAT64 -> new Float8Vector(column, allocator);
          case DATE -> new DateDayVector(column, allocator);
          case TIMESTAMP -> new TimeStampMicroVector(column, allocator);
          case BOOL, STRING_ARRAY ->
              throw new IllegalArgumentException(column + " cannot be in a part");
        };
    vectors.put(column, vector);
    vector.setInitialCapacity(expectedRows);
    vector.allocateNew();
    return vector;
  }

  @Override
  public void close() {
    vectors.values().forEach(FieldVector::close);
  }
}
