package dev.fleetcast.doubles;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * An immutable table of values: String (also for JSON), ByteString, Long, Double, Boolean,
 * BigDecimal, LocalDate, LocalTime, LocalDateTime, Instant, null, and List for arrays and structs.
 */
public final class Rows {
  final List<Column> columns;
  private final List<List<Object>> values;

  Rows(List<Column> columns, List<List<Object>> values) {
    this.columns = columns;
    this.values = Collections.unmodifiableList(values);
  }

  public List<String> names() {
    return columns.stream().map(Column::name).toList();
  }

  public List<List<Object>> values() {
    return values;
  }

  public int size() {
    return values.size();
  }

  public List<Object> column(String name) {
    int index = indexOf(name);
    return values.stream().map(row -> row.get(index)).toList();
  }

  /** A column's type in GoogleSQL, such as FLOAT64; ARRAY or STRUCT for any of those. */
  public String type(String name) {
    Column column = columns.get(indexOf(name));
    return column.repeated() ? "ARRAY" : column.type().name();
  }

  private int indexOf(String name) {
    int index = Column.indexOf(columns, name);
    if (index < 0) {
      throw new IllegalArgumentException("Cannot find the column " + name + " among " + names());
    }
    return index;
  }

  /** These rows under other columns, matched by name, with NULL for any that is new. */
  Rows alignedTo(List<Column> target) {
    if (target.equals(columns)) {
      return this;
    }
    int[] sources =
        target.stream().mapToInt(column -> Column.indexOf(columns, column.name())).toArray();
    return new Rows(
        target,
        values.stream()
            .map(
                row -> {
                  List<Object> aligned = new ArrayList<>(sources.length);
                  for (int i = 0; i < sources.length; i++) {
                    aligned.add(
                        Cells.coerce(target.get(i), sources[i] < 0 ? null : row.get(sources[i])));
                  }
                  return Collections.unmodifiableList(aligned);
                })
            .toList());
  }

  Rows plus(Rows more) {
    return new Rows(columns, Stream.concat(values.stream(), more.values.stream()).toList());
  }

  /** The logical size that BigQuery bills for. */
  long bytes() {
    return IntStream.range(0, columns.size()).mapToLong(this::bytes).sum();
  }

  long bytes(int column) {
    return values.stream()
        .mapToLong(row -> Cells.bytes(columns.get(column), row.get(column)))
        .sum();
  }
}
