package dev.fleetcast.doubles;

import com.google.api.client.json.GenericJson;
import com.google.api.client.util.Data;
import com.google.protobuf.ByteString;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Rows in the REST API's {@code {"f": [{"v": ...}]}} form, a page at a time. */
final class RowPages {
  private final boolean int64Timestamps;

  private RowPages(boolean int64Timestamps) {
    this.int64Timestamps = int64Timestamps;
  }

  static GenericJson page(Rows rows, Request request, Quotas quotas) {
    int most = quotas.get(Limit.ROWS_PER_PAGE);
    int from =
        (int) Math.min(rows.size(), request.number("pageToken", request.number("startIndex", 0)));
    int to = (int) Math.min(rows.size(), from + Math.min(most, request.number("maxResults", most)));
    var format =
        new RowPages(
            request.parameter("formatOptions.useInt64Timestamp").equals("true")
                || request.parameter("formatOptions.timestampOutputFormat").equals("INT64"));
    return new GenericJson()
        .set("totalRows", String.valueOf(rows.size()))
        .set("pageToken", to < rows.size() ? String.valueOf(to) : null)
        .set(
            "rows",
            Page.orAbsent(
                rows.values().subList(from, to).stream()
                    .map(row -> format.row(rows.columns, row))
                    .toList()));
  }

  private Object row(List<Column> columns, List<?> row) {
    return Map.of(
        "f",
        IntStream.range(0, row.size()).mapToObj(i -> cell(columns.get(i), row.get(i))).toList());
  }

  private Object cell(Column column, @Nullable Object value) {
    return Map.of("v", value == null ? Data.NULL_STRING : value(column, value));
  }

  private Object value(Column column, Object value) {
    if (column.repeated()) {
      return ((List<?>) value).stream().map(element -> cell(column.element(), element)).toList();
    }
    return switch (column.type()) {
      case STRUCT -> row(column.members(), (List<?>) value);
      case BYTES -> Base64.getEncoder().encodeToString(((ByteString) value).toByteArray());
      case NUMERIC, BIGNUMERIC -> ((BigDecimal) value).stripTrailingZeros().toPlainString();
      case TIME -> DateTimeFormatter.ISO_LOCAL_TIME.format((LocalTime) value);
      case DATETIME -> DateTimeFormatter.ISO_LOCAL_DATE_TIME.format((LocalDateTime) value);
      case TIMESTAMP ->
          int64Timestamps
              ? Long.toString(Cells.micros((Instant) value))
              : Double.toString(Cells.micros((Instant) value) / 1e6);
      default -> value.toString();
    };
  }
}
