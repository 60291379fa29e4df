package dev.fleetcast.doubles;

import com.google.api.services.bigquery.model.BigLakeConfiguration;
import com.google.api.services.bigquery.model.Clustering;
import com.google.api.services.bigquery.model.ExternalDataConfiguration;
import com.google.api.services.bigquery.model.Table;
import com.google.api.services.bigquery.model.TableFieldSchema;
import com.google.api.services.bigquery.model.TimePartitioning;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Describes a table for {@link CloudDouble#createTable}. Each method changes and returns it. */
public final class TableSpec {
  private static final String CONNECTION = CloudDouble.PROJECT + ".us.lake";
  final String name;
  final Table definition = new Table();

  private TableSpec(String name, List<Column> columns) {
    this.name = name;
    definition.setSchema(Column.schema(columns));
  }

  /**
   * A native table, {@code dataset.table} or {@code project.dataset.table}, with columns as in DDL:
   * {@code id STRING NOT NULL, y NUMERIC(10, 2), tags ARRAY<STRING>}.
   */
  public static TableSpec table(String name, String columns) {
    return new TableSpec(name, columns(columns));
  }

  static List<Column> columns(String declarations) {
    return split(declarations).stream().map(TableSpec::column).toList();
  }

  /** A plain external table. Its rows are given like any other's, not read from files. */
  public TableSpec external() {
    definition.setExternalDataConfiguration(
        new ExternalDataConfiguration()
            .setSourceFormat("PARQUET")
            .setSourceUris(new ArrayList<>(List.of("gs://lake/" + name + "/*"))));
    return this;
  }

  public TableSpec bigLake() {
    external().definition.getExternalDataConfiguration().setConnectionId(CONNECTION);
    return this;
  }

  public TableSpec managedIceberg() {
    definition.setBiglakeConfiguration(
        new BigLakeConfiguration()
            .setConnectionId(CONNECTION)
            .setStorageUri("gs://lake/" + name)
            .setFileFormat("PARQUET")
            .setTableFormat("ICEBERG"));
    return this;
  }

  public TableSpec clusteredBy(String... columns) {
    definition.setClustering(new Clustering().setFields(Lists.newArrayList(columns)));
    return this;
  }

  public TableSpec partitionedByDay(String column) {
    definition.setTimePartitioning(new TimePartitioning().setType("DAY").setField(column));
    return this;
  }

  public TableSpec policyTag(String column, String tag) {
    field(column)
        .setPolicyTags(new TableFieldSchema.PolicyTags().setNames(Lists.newArrayList(tag)));
    return this;
  }

  /** Gives a column the collation {@code und:ci}. */
  public TableSpec caseInsensitive(String column) {
    field(column).setCollation("und:ci");
    return this;
  }

  private TableFieldSchema field(String column) {
    return definition.getSchema().getFields().stream()
        .filter(field -> field.getName().equals(column))
        .findFirst()
        .orElseThrow(
            () -> new IllegalArgumentException("Cannot find the column " + column + " in " + name));
  }

  private static Column column(String declaration) {
    Matcher parts = Pattern.compile("(?s)(`[^`]+`|\\S+)\\s+(.+?)( NOT NULL)?").matcher(declaration);
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "Cannot read the column '" + declaration + "': write a name and a type");
    }
    Column column = typed(parts.group(1).replace("`", ""), parts.group(2));
    return parts.group(3) == null ? column : column.with(Column.Mode.REQUIRED);
  }

  private static Column typed(String name, String type) {
    String base = type.replaceAll("(?s)[<(].*", "");
    if (base.equals(type)) {
      return Column.of(name, ColumnType.named(type), List.of());
    }
    List<String> inner = split(type.substring(base.length() + 1, type.length() - 1));
    return switch (base) {
      case "ARRAY" -> typed(name, inner.get(0)).with(Column.Mode.REPEATED);
      case "STRUCT" ->
          Column.of(name, ColumnType.STRUCT, inner.stream().map(TableSpec::column).toList());
      default ->
          new Column(
              name,
              ColumnType.named(base),
              Column.Mode.NULLABLE,
              List.of(),
              Integer.parseInt(inner.get(0)),
              inner.size() > 1 ? Integer.parseInt(inner.get(1)) : 0);
    };
  }

  /** Splits at the commas that are outside all brackets. */
  private static List<String> split(String list) {
    List<String> parts = new ArrayList<>();
    int depth = 0;
    int start = 0;
    for (int i = 0; i <= list.length(); i++) {
      char c = i < list.length() ? list.charAt(i) : ',';
      depth += c == '<' || c == '(' ? 1 : c == '>' || c == ')' ? -1 : 0;
      if (c == ',' && depth == 0) {
        parts.add(list.substring(start, i).strip());
        start = i + 1;
      }
    }
    return parts;
  }
}
