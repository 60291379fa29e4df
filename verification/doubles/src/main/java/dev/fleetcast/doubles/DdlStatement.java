package dev.fleetcast.doubles;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.api.services.bigquery.model.Clustering;
import com.google.api.services.bigquery.model.EncryptionConfiguration;
import com.google.api.services.bigquery.model.Table;
import com.google.api.services.bigquery.model.TimePartitioning;
import com.google.api.services.bigquery.model.ViewDefinition;
import com.google.zetasql.ZetaSQLType.TypeProto;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** CREATE TABLE, CREATE VIEW or DROP. */
final class DdlStatement {
  final TableName target;
  private final QueryPlan plan;
  private final SqlNode statement;

  DdlStatement(QueryPlan plan) {
    this.plan = plan;
    statement = plan.text.root;
    if (!type().matches("(CREATE|DROP)_(TABLE|VIEW).*")
        || (statement.has("scope") && !statement.text("scope").equals("DEFAULT_SCOPE"))) {
      throw ServiceError.unsupported("temporary tables, or DDL for anything but tables and views");
    }
    target = plan.scope.resolve(statement.child("name").path());
    plan.enter(target);
  }

  /** The statementType of the job's statistics. */
  String type() {
    if (statement.is("ASTDropStatement")) {
      return "DROP_" + plan.resolved.text("object_type").toUpperCase(Locale.ROOT);
    }
    return isView()
        ? "CREATE_VIEW"
        : statement.has("query") ? "CREATE_TABLE_AS_SELECT" : "CREATE_TABLE";
  }

  /** Runs the statement, and gives its ddlOperationPerformed. */
  String run(Warehouse warehouse, TableWriter writer, Permissions permissions) {
    synchronized (warehouse) {
      StoredTable old = warehouse.find(target);
      if (statement.is("ASTDropStatement")) {
        if (old == null && statement.flag("is_if_exists")) {
          return "SKIP";
        }
        permissions.checkTable("bigquery.tables.delete", target);
        checkKind(warehouse.table(target));
        warehouse.delete(target);
        return "DROP";
      }
      if (old != null && statement.flag("is_if_not_exists")) {
        return "SKIP";
      }
      if (!statement.flag("is_or_replace")) {
        warehouse.checkAbsent(target);
      }
      Table definition = definition();
      if (old != null) {
        checkKind(old);
        if (!TableWriter.partitionKey(old.metadata())
            .equals(TableWriter.partitionKey(definition))) {
          throw ServiceError.invalid(
              "Cannot replace a table with a different partitioning spec. Instead, DROP the table, and then recreate it.");
        }
      }
      List<Column> columns = Column.listOf(definition.getSchema());
      List<List<Object>> rows =
          !isView() && statement.has("query") ? plan.evaluate().values() : List.of();
      writer.define(
          target,
          definition,
          new Rows(columns, rows.stream().map(row -> Cells.coerceRow(columns, row)).toList()));
      return old == null ? "CREATE" : "REPLACE";
    }
  }

  private boolean isView() {
    return statement.is("ASTCreateViewStatement");
  }

  private void checkKind(StoredTable old) {
    if (old.isView() != type().endsWith("VIEW")) {
      throw ServiceError.invalid(
          target
              + " is not allowed for this operation because it currently has type "
              + old.type()
              + ".");
    }
  }

  private Table definition() {
    var table = new Table();
    if (isView()) {
      table.setView(
          new ViewDefinition()
              .setUseLegacySql(false)
              .setQuery(plan.text.original(statement.child("query"))));
    } else {
      table.setSchema(
          Column.schema(
              plan.resolved.children("column_definition_list").stream()
                  .map(DdlStatement::column)
                  .toList()));
    }
    if (statement.has("cluster_by")) {
      table.setClustering(
          new Clustering()
              .setFields(
                  new ArrayList<>(
                      statement.child("cluster_by").children("clustering_expressions").stream()
                          .map(SqlNode::path)
                          .toList())));
    }
    if (statement.has("partition_by")) {
      table.setTimePartitioning(partitioning(Column.listOf(table.getSchema())));
    }
    for (SqlNode options : statement.children("options_list")) {
      options
          .children("options_entries")
          .forEach(
              entry ->
                  setOption(
                      table,
                      entry.child("name").text("id_string"),
                      plan.text.constant(entry.child("value"))));
    }
    return table;
  }

  private static Column column(SqlNode definition) {
    Column column =
        SqlValues.column(definition.text("name"), (TypeProto) definition.child("type").message());
    if (!definition.has("annotations")) {
      return column;
    }
    SqlNode annotations = definition.child("annotations");
    if (annotations.children("type_parameters").stream()
            .anyMatch(node -> node.message().getSerializedSize() > 0)
        || annotations.has("collation_name")) {
      throw ServiceError.unsupported("type parameters or collation in DDL");
    }
    return annotations.flag("not_null") ? column.with(Column.Mode.REQUIRED) : column;
  }

  private TimePartitioning partitioning(List<Column> columns) {
    String clause = plan.text.original(statement.child("partition_by")).replaceAll("[\\s`]", "");
    Matcher form =
        Pattern.compile(
                "(?i)PARTITIONBY(?:(\\w+)|DATE\\((\\w+)\\)|(?:DATE|DATETIME|TIMESTAMP)_TRUNC\\((\\w+),(HOUR|DAY|MONTH|YEAR)\\))")
            .matcher(clause);
    if (!form.matches()
        || (form.group(1) != null
            && columns.get(Column.indexOf(columns, form.group(1))).type() != ColumnType.DATE)) {
      throw ServiceError.invalidQuery(
          "PARTITION BY expression must be a DATE column, DATE(<column>), or a DATE_TRUNC, DATETIME_TRUNC or TIMESTAMP_TRUNC of a column");
    }
    return new TimePartitioning()
        .setField(
            Stream.of(form.group(1), form.group(2), form.group(3))
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow())
        .setType(requireNonNullElse(form.group(4), "DAY").toUpperCase(Locale.ROOT));
  }

  private static void setOption(Table table, String name, @Nullable Object value) {
    if (value == null) {
      return;
    }
    try {
      switch (name.toLowerCase(Locale.ROOT)) {
        case "expiration_timestamp" ->
            table.setExpirationTime(
                ((Instant)
                        requireNonNull(
                            Cells.coerce(Column.of(name, ColumnType.TIMESTAMP, List.of()), value)))
                    .toEpochMilli());
        case "description" -> table.setDescription((String) value);
        case "friendly_name" -> table.setFriendlyName((String) value);
        case "kms_key_name" ->
            table.setEncryptionConfiguration(
                new EncryptionConfiguration().setKmsKeyName((String) value));
        case "labels" ->
            table.setLabels(
                ((List<?>) value)
                    .stream()
                        .map(pair -> (List<?>) pair)
                        .collect(
                            Collectors.toMap(
                                pair -> (String) pair.get(0), pair -> (String) pair.get(1))));
        default -> throw ServiceError.invalidQuery("Unknown option: " + name);
      }
    } catch (ClassCastException e) {
      throw ServiceError.invalidQuery(
          "Option " + name + " has a value of the wrong type: " + value);
    }
  }
}
