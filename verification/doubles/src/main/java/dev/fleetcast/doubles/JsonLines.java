package dev.fleetcast.doubles;

import com.google.gson.JsonElement;
import com.google.protobuf.ByteString;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads newline-delimited JSON against a schema. */
final class JsonLines {
  private final boolean ignoreUnknown;

  private JsonLines(boolean ignoreUnknown) {
    this.ignoreUnknown = ignoreUnknown;
  }

  static Rows read(List<ByteString> files, List<Column> columns, boolean ignoreUnknown) {
    var reader = new JsonLines(ignoreUnknown);
    try {
      return new Rows(
          columns,
          files.stream()
              .flatMap(file -> file.toStringUtf8().lines())
              .filter(line -> !line.isBlank())
              .map(line -> Cells.coerceRow(columns, reader.row(columns, StrictJson.tree(line))))
              .toList());
    } catch (ServiceError | IllegalStateException e) {
      throw ServiceError.invalid(
          "Error while reading data, error message: JSON parsing error: " + e.getMessage());
    }
  }

  private List<Object> row(List<Column> columns, JsonElement json) {
    Object[] row = new Object[columns.size()];
    for (var member : json.getAsJsonObject().entrySet()) {
      int index = Column.indexOf(columns, member.getKey());
      if (index >= 0) {
        row[index] = value(columns.get(index), member.getValue());
      } else if (!ignoreUnknown) {
        throw ServiceError.invalid("No such field: " + member.getKey() + ".");
      }
    }
    return Arrays.asList(row);
  }

  private @Nullable Object value(Column column, JsonElement json) {
    if (json.isJsonNull()) {
      return null;
    }
    if (column.repeated()) {
      return json.getAsJsonArray().asList().stream()
          .map(element -> value(column.element(), element))
          .toList();
    }
    if (column.type() == ColumnType.TIMESTAMP && json.getAsJsonPrimitive().isNumber()) {
      return Cells.instant(json.getAsBigDecimal().movePointRight(6).longValue());
    }
    return switch (column.type()) {
      case STRUCT -> row(column.members(), json);
      case JSON -> json.toString();
      default -> json.getAsJsonPrimitive().getAsString();
    };
  }
}
