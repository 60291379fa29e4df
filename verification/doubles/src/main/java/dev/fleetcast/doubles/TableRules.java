package dev.fleetcast.doubles;

import static java.util.Objects.requireNonNullElse;

import com.google.api.services.bigquery.model.Table;
import com.google.api.services.bigquery.model.TimePartitioning;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What BigQuery demands of a table's definition, and of a change to it. */
public final class TableRules {
  private static final Set<ColumnType> TIMES =
      Set.of(ColumnType.DATE, ColumnType.DATETIME, ColumnType.TIMESTAMP);
  private static final Set<ColumnType> UNCLUSTERABLE =
      Set.of(
          ColumnType.FLOAT64,
          ColumnType.JSON,
          ColumnType.STRUCT,
          ColumnType.BYTES,
          ColumnType.TIME);

  private TableRules() {}

  static void check(TableName name, Table table) {
    if (!name.table().matches("[\\p{L}\\p{M}\\p{N}\\p{Pc}\\p{Pd}\\p{Zs}]{1,1024}")) {
      throw ServiceError.invalid("Invalid table ID \"" + name.table() + "\".");
    }
    if (table.getRangePartitioning() != null
        || table.getMaterializedView() != null
        || table.getDefaultCollation() != null
        || Boolean.TRUE.equals(table.getRequirePartitionFilter())) {
      throw ServiceError.unsupported(
          "range partitioning, materialized views, default collation or required partition filters");
    }
    List<Column> columns = Column.listOf(table.getSchema());
    checkNames(columns);
    checkLabels(table.getLabels());
    if (table.getClustering() != null) {
      checkClustering(columns, table.getClustering().getFields());
    }
    if (table.getTimePartitioning() != null && table.getTimePartitioning().getField() != null) {
      Column column = find(columns, table.getTimePartitioning().getField(), "partitioning");
      if (!TIMES.contains(column.type()) || column.repeated()) {
        throw ServiceError.invalid(
            "The field specified for time partitioning can only be of type TIMESTAMP, DATE or DATETIME. The type found is: "
                + column.type().restName
                + ".");
      }
    }
  }

  public static void checkLabels(@Nullable Map<String, String> labels) {
    if (labels == null) {
      return;
    }
    String character = "[\\p{Ll}\\p{Lo}\\p{N}_-]";
    labels.forEach(
        (key, value) -> {
          if (!key.matches("[\\p{Ll}\\p{Lo}]" + character + "{0,62}")
              || !value.matches(character + "{0,63}")) {
            throw ServiceError.invalid(
                "Label \"" + key + ":" + value + "\" has invalid characters or is too long.");
          }
        });
  }

  static void checkNames(List<Column> columns) {
    Set<String> seen = new HashSet<>();
    for (Column column : columns) {
      if (!column
          .name()
          .matches("(?i)(?!_TABLE_|_FILE_|_PARTITION)[\\p{L}\\p{N}\\p{M}_&%=+:'<>#| -]{1,300}")) {
        throw ServiceError.invalid("Invalid field name \"" + column.name() + "\".");
      }
      if (!seen.add(column.name().toLowerCase(Locale.ROOT))) {
        throw ServiceError.invalid("Field " + column.name() + " already exists in schema");
      }
      checkNames(column.members());
    }
  }

  /** A schema may gain optional columns and relax required ones, and nothing else. */
  static void checkEvolution(TableName name, List<Column> before, List<Column> after) {
    for (Column old : before) {
      int index = Column.indexOf(after, old.name());
      if (index < 0) {
        throw mismatch(name, "Field " + old.name() + " is missing in new schema");
      }
      Column next = after.get(index);
      checkSameType(name, old, next);
      if (next.mode() == Column.Mode.REQUIRED && old.mode() != next.mode()) {
        throw modeChanged(name, old, next);
      }
    }
    for (Column next : after) {
      if (next.mode() == Column.Mode.REQUIRED && Column.indexOf(before, next.name()) < 0) {
        throw mismatch(
            name, "Cannot add required fields to an existing schema. (field: " + next.name() + ")");
      }
    }
  }

  /** Whether data with the columns {@code incoming} may be appended to a table. */
  static void checkAppend(TableName name, List<Column> table, List<Column> incoming) {
    for (Column column : incoming) {
      int index = Column.indexOf(table, column.name());
      if (index < 0) {
        throw mismatch(name, "Cannot add fields (field: " + column.name() + ")");
      }
      checkSameType(name, table.get(index), column);
    }
    for (Column column : table) {
      if (column.mode() == Column.Mode.REQUIRED && Column.indexOf(incoming, column.name()) < 0) {
        throw mismatch(name, "Field " + column.name() + " is missing in new schema");
      }
    }
  }

  static ServiceError modeChanged(TableName name, Column from, Column to) {
    return mismatch(
        name,
        "Field %s has changed mode from %s to %s".formatted(from.name(), from.mode(), to.mode()));
  }

  /** How many partitions writing these rows modifies; 0 unless a column partitions the table. */
  static int partitions(Table table, Rows rows) {
    TimePartitioning partitioning = table.getTimePartitioning();
    if (partitioning == null || partitioning.getField() == null) {
      return 0;
    }
    int isoPrefix =
        switch (requireNonNullElse(partitioning.getType(), "DAY")) {
          case "YEAR" -> 4;
          case "MONTH" -> 7;
          case "HOUR" -> 13;
          default -> 10;
        };
    return (int)
        rows.column(partitioning.getField()).stream()
            .map(String::valueOf)
            .map(time -> time.substring(0, Math.min(time.length(), isoPrefix)))
            .distinct()
            .count();
  }

  private static void checkSameType(TableName name, Column from, Column to) {
    if (from.type() != to.type()) {
      throw mismatch(
          name,
          "Field %s has changed type from %s to %s"
              .formatted(from.name(), from.type().restName, to.type().restName));
    }
    if (from.repeated() != to.repeated()) {
      throw modeChanged(name, from, to);
    }
    if (!memberShapes(from).equals(memberShapes(to))) {
      throw ServiceError.unsupported("a change to the members of " + from.name());
    }
  }

  private static List<Object> memberShapes(Column column) {
    return column.members().stream()
        .<Object>map(
            member ->
                List.of(member.name(), member.type(), member.repeated(), memberShapes(member)))
        .toList();
  }

  private static void checkClustering(List<Column> columns, List<String> fields) {
    if (fields.size() > 4) {
      throw ServiceError.invalid(
          fields.size() + " clustering fields specified, exceeding the limit of 4.");
    }
    for (String field : fields) {
      Column column = find(columns, field, "clustering");
      if (column.repeated() || UNCLUSTERABLE.contains(column.type())) {
        throw ServiceError.invalid(
            "Field "
                + field
                + " has type "
                + column.type().restName
                + ", which is not supported for clustering.");
      }
    }
  }

  private static Column find(List<Column> columns, String name, String purpose) {
    int index = Column.indexOf(columns, name);
    if (index < 0) {
      throw ServiceError.invalid(
          "The field specified for " + purpose + " cannot be found in the schema: " + name);
    }
    return columns.get(index);
  }

  private static ServiceError mismatch(TableName name, String detail) {
    return ServiceError.invalid("Provided Schema does not match Table " + name + ". " + detail);
  }
}
