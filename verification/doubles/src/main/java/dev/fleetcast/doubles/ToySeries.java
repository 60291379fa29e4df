package dev.fleetcast.doubles;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/** A series of a BigQuery ML input, forecast by the line through its ends. No model of Google's. */
final class ToySeries {
  static final String TOO_SHORT = "The time series data is too short.";

  /** The columns of an input that hold the series. */
  record Layout(List<String> ids, String time, String data) {
    void check(List<Column> columns) {
      ids.forEach(id -> requireType(columns, id, Set.of(ColumnType.STRING, ColumnType.INT64)));
      requireType(
          columns, time, Set.of(ColumnType.TIMESTAMP, ColumnType.DATE, ColumnType.DATETIME));
      requireType(
          columns,
          data,
          Set.of(ColumnType.INT64, ColumnType.FLOAT64, ColumnType.NUMERIC, ColumnType.BIGNUMERIC));
    }

    List<Column> idColumns(List<Column> columns) {
      return ids.stream().map(id -> columns.get(Column.indexOf(columns, id))).toList();
    }

    List<Object> idOf(Rows rows, List<Object> row) {
      return ids.stream().map(id -> row.get(Column.indexOf(rows.columns, id))).toList();
    }

    Instant timeOf(Rows rows, List<Object> row) {
      Object value = row.get(Column.indexOf(rows.columns, time));
      MlOptions.require(value != null, "The timestamp column " + time + " has a NULL.");
      return value instanceof LocalDate date
          ? date.atStartOfDay().toInstant(ZoneOffset.UTC)
          : value instanceof LocalDateTime local
              ? local.toInstant(ZoneOffset.UTC)
              : (Instant) value;
    }

    Map<List<Object>, ToySeries> split(Rows rows) {
      Map<List<Object>, ToySeries> all = new LinkedHashMap<>();
      for (List<Object> row : rows.values()) {
        ToySeries series = all.computeIfAbsent(idOf(rows, row), id -> new ToySeries());
        if (row.get(Column.indexOf(rows.columns, data)) instanceof Number value) {
          series.points.computeIfAbsent(timeOf(rows, row), at -> new ArrayList<>()).add(value);
        }
      }
      return all;
    }
  }

  private final NavigableMap<Instant, List<Number>> points = new TreeMap<>();

  static void requireType(List<Column> columns, String name, Set<ColumnType> allowed) {
    int index = Column.indexOf(columns, name);
    MlOptions.require(index >= 0, "Column " + name + " is not found in the input data.");
    Column column = columns.get(index);
    MlOptions.require(
        !column.repeated() && allowed.contains(column.type()),
        "Column " + name + " has the unsupported type " + column.type() + ".");
  }

  int size() {
    return points.size();
  }

  boolean isTooShort() {
    return size() < 3;
  }

  Instant end() {
    return points.lastKey();
  }

  Instant beforeEnd() {
    return Objects.requireNonNull(points.lowerKey(end()));
  }

  double forecast(int step) {
    double last = valueAt(end());
    return last + step * (last - valueAt(points.firstKey())) / (size() - 1);
  }

  /** The band reaches this far to each side. */
  static double reach(int step, double confidence) {
    return Math.sqrt(step) * confidence / (1 - confidence);
  }

  /** Repeats are averaged. */
  private double valueAt(Instant time) {
    return points.getOrDefault(time, List.of()).stream()
        .mapToDouble(Number::doubleValue)
        .average()
        .orElseThrow();
  }
}
