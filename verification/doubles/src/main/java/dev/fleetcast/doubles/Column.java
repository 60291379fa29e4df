package dev.fleetcast.doubles;

import static java.util.Objects.requireNonNullElse;

import com.google.api.services.bigquery.model.TableFieldSchema;
import com.google.api.services.bigquery.model.TableSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A field of a schema. A repeated value is a list of elements; a struct is a list of members. */
record Column(
    String name, ColumnType type, Mode mode, List<Column> members, int precision, int scale) {
  /** Whether a column holds at most one value, exactly one, or many. */
  enum Mode {
    NULLABLE,
    REQUIRED,
    REPEATED
  }

  static Column of(String name, ColumnType type, List<Column> members) {
    boolean big = type == ColumnType.BIGNUMERIC;
    return new Column(name, type, Mode.NULLABLE, members, big ? 76 : 38, big ? 38 : 9);
  }

  static List<Column> listOf(@Nullable TableSchema schema) {
    return schema == null ? List.of() : listOf(schema.getFields());
  }

  private static List<Column> listOf(@Nullable List<TableFieldSchema> fields) {
    return fields == null ? List.of() : fields.stream().map(Column::from).toList();
  }

  private static Column from(TableFieldSchema field) {
    Column plain =
        of(
            ServiceError.required(field.getName(), "name"),
            ColumnType.named(ServiceError.required(field.getType(), "type")),
            listOf(field.getFields()));
    Mode mode =
        Mode.valueOf(requireNonNullElse(field.getMode(), "NULLABLE").toUpperCase(Locale.ROOT));
    return field.getPrecision() == null
        ? plain.with(mode)
        : new Column(
            plain.name,
            plain.type,
            mode,
            plain.members,
            field.getPrecision().intValue(),
            requireNonNullElse(field.getScale(), 0L).intValue());
  }

  static TableSchema schema(List<Column> columns) {
    return new TableSchema()
        .setFields(new ArrayList<>(columns.stream().map(Column::field).toList()));
  }

  /** Column names ignore case. Gives -1 for none. */
  static int indexOf(List<Column> columns, String name) {
    return IntStream.range(0, columns.size())
        .filter(i -> columns.get(i).name.equalsIgnoreCase(name))
        .findFirst()
        .orElse(-1);
  }

  Column with(Mode other) {
    return new Column(name, type, other, members, precision, scale);
  }

  boolean repeated() {
    return mode == Mode.REPEATED;
  }

  Column element() {
    return with(Mode.REQUIRED);
  }

  TableFieldSchema field() {
    var field = new TableFieldSchema().setName(name).setType(type.restName).setMode(mode.name());
    Column plain = of(name, type, members);
    if (precision != plain.precision || scale != plain.scale) {
      field.setPrecision((long) precision).setScale((long) scale);
    }
    return members.isEmpty() ? field : field.setFields(schema(members).getFields());
  }
}
