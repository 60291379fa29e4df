package dev.fleetcast.doubles;

import com.google.common.collect.Lists;
import com.google.common.primitives.Bytes;
import com.google.protobuf.ByteString;
import com.google.protobuf.util.Timestamps;
import com.google.zetasql.CivilTimeEncoder;
import com.google.zetasql.ZetaSQLType.TypeKind;
import com.google.zetasql.ZetaSQLType.TypeProto;
import com.google.zetasql.ZetaSQLValue.ValueProto;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Converts columns and values to and from ZetaSQL's protos. */
final class SqlValues {
  private SqlValues() {}

  static TypeProto type(Column column) {
    var type =
        TypeProto.newBuilder()
            .setTypeKind(column.repeated() ? TypeKind.TYPE_ARRAY : column.type().kind);
    if (column.repeated()) {
      type.getArrayTypeBuilder().setElementType(type(column.element()));
    } else {
      column
          .members()
          .forEach(
              member ->
                  type.getStructTypeBuilder()
                      .addFieldBuilder()
                      .setFieldName(member.name())
                      .setFieldType(type(member)));
    }
    return type.build();
  }

  static Column column(String name, TypeProto type) {
    if (type.hasArrayType()) {
      return column(name, type.getArrayType().getElementType()).with(Column.Mode.REPEATED);
    }
    List<Column> members = new ArrayList<>();
    for (var field : type.getStructType().getFieldList()) {
      members.add(
          column(
              field.getFieldName().isEmpty()
                  ? "_field_" + (members.size() + 1)
                  : field.getFieldName(),
              field.getFieldType()));
    }
    return Column.of(name, ColumnType.of(type.getTypeKind()), members);
  }

  static ValueProto encode(Column column, @Nullable Object value) {
    ValueProto.Builder proto = ValueProto.newBuilder();
    if (value == null) {
      return proto.build();
    }
    if (column.repeated()) {
      Column element = column.element();
      return proto
          .setArrayValue(
              ValueProto.Array.newBuilder()
                  .addAllElement(Lists.transform((List<?>) value, item -> encode(element, item))))
          .build();
    }
    ValueProto.Builder filled =
        switch (column.type()) {
          case STRING -> proto.setStringValue((String) value);
          case JSON -> proto.setJsonValue((String) value);
          case BYTES -> proto.setBytesValue((ByteString) value);
          case INT64 -> proto.setInt64Value((Long) value);
          case FLOAT64 -> proto.setDoubleValue((Double) value);
          case BOOL -> proto.setBoolValue((Boolean) value);
          case NUMERIC -> proto.setNumericValue(littleEndian((BigDecimal) value, 9));
          case BIGNUMERIC -> proto.setBignumericValue(littleEndian((BigDecimal) value, 38));
          case DATE -> proto.setDateValue((int) ((LocalDate) value).toEpochDay());
          case TIME ->
              proto.setTimeValue(CivilTimeEncoder.encodePacked64TimeNanos((LocalTime) value));
          case DATETIME ->
              proto.setDatetimeValue(
                  CivilTimeEncoder.encodePacked96DatetimeNanos((LocalDateTime) value));
          case TIMESTAMP ->
              proto.setTimestampValue(Timestamps.fromMicros(Cells.micros((Instant) value)));
          case STRUCT ->
              proto.setStructValue(
                  ValueProto.Struct.newBuilder()
                      .addAllField(
                          IntStream.range(0, column.members().size())
                              .mapToObj(
                                  i -> encode(column.members().get(i), ((List<?>) value).get(i)))
                              .toList()));
        };
    return filled.build();
  }

  static List<Object> decodeRow(List<Column> columns, List<ValueProto> cells) {
    return IntStream.range(0, cells.size())
        .mapToObj(i -> decode(columns.get(i), cells.get(i)))
        .toList();
  }

  private static @Nullable Object decode(Column column, ValueProto proto) {
    if (column.repeated()) {
      List<Object> elements =
          proto.getArrayValue().getElementList().stream()
              .map(element -> decode(column.element(), element))
              .toList();
      if (elements.stream().anyMatch(Objects::isNull)) {
        throw ServiceError.invalidQuery(
            "Array cannot have a null element; error in writing field " + column.name());
      }
      return elements;
    }
    if (proto.getValueCase() == ValueProto.ValueCase.VALUE_NOT_SET) {
      return null;
    }
    return switch (column.type()) {
      case STRING -> proto.getStringValue();
      case JSON -> proto.getJsonValue();
      case BYTES -> proto.getBytesValue();
      case INT64 -> proto.getInt64Value();
      case FLOAT64 -> proto.getDoubleValue();
      case BOOL -> proto.getBoolValue();
      case NUMERIC -> decimal(proto.getNumericValue(), 9);
      case BIGNUMERIC -> decimal(proto.getBignumericValue(), 38);
      case DATE -> LocalDate.ofEpochDay(proto.getDateValue());
      case TIME -> CivilTimeEncoder.decodePacked64TimeNanosAsJavaTime(proto.getTimeValue());
      case DATETIME ->
          CivilTimeEncoder.decodePacked96DatetimeNanosAsJavaTime(proto.getDatetimeValue());
      case TIMESTAMP -> Cells.instant(Timestamps.toMicros(proto.getTimestampValue()));
      case STRUCT -> decodeRow(column.members(), proto.getStructValue().getFieldList());
    };
  }

  private static ByteString littleEndian(BigDecimal value, int scale) {
    byte[] bytes = value.setScale(scale, RoundingMode.UNNECESSARY).unscaledValue().toByteArray();
    Bytes.reverse(bytes);
    return ByteString.copyFrom(bytes);
  }

  private static BigDecimal decimal(ByteString littleEndian, int scale) {
    byte[] bytes = littleEndian.toByteArray();
    Bytes.reverse(bytes);
    return new BigDecimal(new BigInteger(bytes), scale);
  }
}
