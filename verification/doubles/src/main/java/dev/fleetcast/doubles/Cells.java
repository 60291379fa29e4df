package dev.fleetcast.doubles;

import com.google.protobuf.ByteString;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Checks values against their columns, and reads them from text. */
final class Cells {
  private Cells() {}

  static List<Object> coerceRow(List<Column> columns, List<?> row) {
    if (row.size() != columns.size()) {
      throw ServiceError.invalid("Expected " + columns.size() + " values but found " + row);
    }
    return IntStream.range(0, row.size())
        .mapToObj(i -> coerce(columns.get(i), row.get(i)))
        .toList();
  }

  static @Nullable Object coerce(Column column, @Nullable Object value) {
    if (value == null) {
      if (column.mode() == Column.Mode.REQUIRED) {
        throw ServiceError.invalid("Required field " + column.name() + " cannot be null");
      }
      return column.repeated() ? List.of() : null;
    }
    try {
      if (column.repeated()) {
        return ((List<?>) value)
            .stream().map(element -> coerce(column.element(), element)).toList();
      }
      return scalar(column, value instanceof String text ? parse(column.type(), text) : value);
    } catch (ClassCastException
        | IllegalArgumentException
        | ArithmeticException
        | DateTimeException e) {
      throw ServiceError.invalid(
          "Cannot convert value to %s. Field: %s; Value: %s"
              .formatted(column.type(), column.name(), value));
    }
  }

  private static Object scalar(Column column, Object value) {
    return switch (column.type()) {
      case INT64 ->
          value instanceof Long
              ? value
              : Long.valueOf(new BigDecimal(value.toString()).longValueExact());
      case FLOAT64 -> ((Number) value).doubleValue();
      case NUMERIC, BIGNUMERIC -> decimal(column, new BigDecimal(value.toString()));
      case BYTES -> value instanceof byte[] bytes ? ByteString.copyFrom(bytes) : (ByteString) value;
      case TIMESTAMP -> ((Instant) value).truncatedTo(ChronoUnit.MICROS);
      case DATETIME -> ((LocalDateTime) value).truncatedTo(ChronoUnit.MICROS);
      case TIME -> ((LocalTime) value).truncatedTo(ChronoUnit.MICROS);
      case STRUCT -> coerceRow(column.members(), (List<?>) value);
      default -> column.type().javaClass.cast(value);
    };
  }

  private static BigDecimal decimal(Column column, BigDecimal value) {
    BigDecimal scaled = value.setScale(column.scale(), RoundingMode.HALF_UP);
    if (scaled.precision() > column.precision()) {
      throw new ArithmeticException("Too many digits");
    }
    return scaled;
  }

  private static Object parse(ColumnType type, String text) {
    return switch (type) {
      case FLOAT64 -> Double.parseDouble(text.replaceAll("(?i)inf$", "Infinity"));
      case BOOL -> text.matches("(?i)true|false") ? Boolean.valueOf(text) : text;
      case BYTES -> Base64.getDecoder().decode(text);
      case DATE -> LocalDate.parse(text);
      case TIME -> LocalTime.parse(text);
      case DATETIME -> LocalDateTime.parse(isoDateTime(text));
      case TIMESTAMP -> timestamp(isoDateTime(text.replace(" UTC", "Z")));
      case JSON -> StrictJson.tree(text).toString();
      default -> text;
    };
  }

  private static String isoDateTime(String text) {
    return text.length() == "yyyy-mm-dd".length() ? text + "T00:00" : text.replace(' ', 'T');
  }

  private static Instant timestamp(String iso) {
    return OffsetDateTime.parse(iso.matches(".*T.*[Z+-].*") ? iso : iso + "Z").toInstant();
  }

  static long micros(Instant time) {
    return time.getEpochSecond() * 1_000_000 + time.getNano() / 1_000;
  }

  static Instant instant(long micros) {
    return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
  }

  static long bytes(Column column, @Nullable Object value) {
    if (value == null) {
      return 0;
    }
    if (value instanceof List<?> parts) {
      return IntStream.range(0, parts.size())
          .mapToLong(
              i ->
                  bytes(
                      column.repeated() ? column.element() : column.members().get(i), parts.get(i)))
          .sum();
    }
    return switch (column.type()) {
      case STRING, JSON -> 2L + com.google.common.base.Utf8.encodedLength((String) value);
      case BYTES -> 2L + ((ByteString) value).size();
      case BOOL -> 1;
      case NUMERIC -> 16;
      case BIGNUMERIC -> 32;
      default -> 8;
    };
  }
}
