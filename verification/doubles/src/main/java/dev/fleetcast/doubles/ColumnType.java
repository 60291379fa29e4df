package dev.fleetcast.doubles;

import com.google.protobuf.ByteString;
import com.google.zetasql.ZetaSQLType.TypeKind;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.stream.Stream;

/** BigQuery's column types, with the Java class that holds each one's values. */
enum ColumnType {
  STRING("STRING", TypeKind.TYPE_STRING, String.class),
  BYTES("BYTES", TypeKind.TYPE_BYTES, ByteString.class),
  INT64("INTEGER", TypeKind.TYPE_INT64, Long.class),
  FLOAT64("FLOAT", TypeKind.TYPE_DOUBLE, Double.class),
  BOOL("BOOLEAN", TypeKind.TYPE_BOOL, Boolean.class),
  NUMERIC("NUMERIC", TypeKind.TYPE_NUMERIC, BigDecimal.class),
  BIGNUMERIC("BIGNUMERIC", TypeKind.TYPE_BIGNUMERIC, BigDecimal.class),
  DATE("DATE", TypeKind.TYPE_DATE, LocalDate.class),
  TIME("TIME", TypeKind.TYPE_TIME, LocalTime.class),
  DATETIME("DATETIME", TypeKind.TYPE_DATETIME, LocalDateTime.class),
  TIMESTAMP("TIMESTAMP", TypeKind.TYPE_TIMESTAMP, Instant.class),
  JSON("JSON", TypeKind.TYPE_JSON, String.class),
  STRUCT("RECORD", TypeKind.TYPE_STRUCT, List.class);

  /** The REST API answers with legacy names, whichever it was given. */
  final String restName;

  final TypeKind kind;
  final Class<?> javaClass;

  ColumnType(String restName, TypeKind kind, Class<?> javaClass) {
    this.restName = restName;
    this.kind = kind;
    this.javaClass = javaClass;
  }

  static ColumnType named(String name) {
    if (name.matches("GEOGRAPHY|INTERVAL|RANGE")) {
      throw ServiceError.unsupported("the type " + name);
    }
    return Stream.of(values())
        .filter(type -> type.name().equalsIgnoreCase(name) || type.restName.equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                ServiceError.invalid("Invalid value for type: " + name + " is not a valid value"));
  }

  static ColumnType of(TypeKind kind) {
    return Stream.of(values())
        .filter(type -> type.kind == kind)
        .findFirst()
        .orElseThrow(() -> ServiceError.unsupported("a column of " + kind));
  }
}
