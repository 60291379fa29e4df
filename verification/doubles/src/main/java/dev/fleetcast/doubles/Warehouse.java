package dev.fleetcast.doubles;

import static java.util.Objects.requireNonNullElse;

import com.google.api.services.bigquery.model.Dataset;
import com.google.api.services.bigquery.model.DatasetReference;
import com.google.api.services.bigquery.model.Table;
import com.google.api.services.bigquery.model.TableFieldSchema;
import com.google.common.collect.Lists;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** BigQuery's state: datasets, and tables with their history. */
final class Warehouse {
  final ModelStore models;
  private final Environment environment;
  private final Map<String, Dataset> datasets = new HashMap<>();
  private final Map<TableName, StoredTable> tables = new HashMap<>();

  Warehouse(Environment environment) {
    this.environment = environment;
    models = new ModelStore(environment);
  }

  static String canonicalLocation(String location) {
    if (location.matches("(?i)us|eu")) {
      return location.toUpperCase(Locale.ROOT);
    }
    if (!location.matches("(?i)[a-z]+(-[a-z]+)+(-?\\d+)|azure-[a-z0-9]+")) {
      throw ServiceError.invalid(
          "Invalid value for location: " + location + " is not a valid value");
    }
    return location.toLowerCase(Locale.ROOT);
  }

  synchronized Dataset createDataset(String project, Dataset given) {
    String name =
        ServiceError.required(
            ServiceError.required(given.getDatasetReference(), "datasetReference").getDatasetId(),
            "datasetId");
    if (!name.matches("\\w{1,1024}")) {
      throw ServiceError.invalid(
          "Invalid dataset ID \""
              + name
              + "\". Dataset IDs must be alphanumeric (plus underscores) and must be at most 1024 characters long.");
    }
    TableRules.checkLabels(given.getLabels());
    long hours = requireNonNullElse(given.getMaxTimeTravelHours(), 168L);
    if (hours < 48 || hours > 168 || hours % 24 != 0) {
      throw ServiceError.invalid("maxTimeTravelHours must be a multiple of 24 between 48 and 168.");
    }
    String id = project + ":" + name;
    long now = environment.clock().millis();
    Dataset dataset =
        given
            .clone()
            .setKind("bigquery#dataset")
            .setId(id)
            .setCreationTime(now)
            .setLastModifiedTime(now)
            .setMaxTimeTravelHours(hours)
            .setDatasetReference(new DatasetReference().setProjectId(project).setDatasetId(name))
            .setLocation(canonicalLocation(requireNonNullElse(given.getLocation(), "US")));
    if (dataset.getAccess() == null) {
      dataset.setAccess(
          new ArrayList<>(
              List.of(
                  group("WRITER", "projectWriters"),
                  group("OWNER", "projectOwners"),
                  new Dataset.Access().setRole("OWNER").setUserByEmail(CloudDouble.USER),
                  group("READER", "projectReaders"))));
    }
    if (datasets.putIfAbsent(id, dataset) != null) {
      throw ServiceError.duplicate("Dataset " + id);
    }
    return dataset;
  }

  private static Dataset.Access group(String role, String group) {
    return new Dataset.Access().setRole(role).setSpecialGroup(group);
  }

  synchronized Dataset dataset(String project, String name) {
    Dataset dataset = datasets.get(project + ":" + name);
    if (dataset == null) {
      throw ServiceError.notFound("Dataset " + project + ":" + name);
    }
    return dataset;
  }

  String location(TableName name) {
    return dataset(name.project(), name.dataset()).getLocation();
  }

  /** A new name in the hidden dataset that holds a location's query results. */
  synchronized TableName anonymousName(String project, String location) {
    String hidden = "_results_" + location.replace('-', '_');
    if (!datasets.containsKey(project + ":" + hidden)) {
      createDataset(
          project,
          new Dataset()
              .setLocation(location)
              .setDefaultTableExpirationMs(Duration.ofDays(1).toMillis())
              .setDatasetReference(new DatasetReference().setDatasetId(hidden)));
    }
    return new TableName(project, hidden, "anon" + UUID.randomUUID().toString().replace('-', '_'));
  }

  synchronized @Nullable StoredTable find(TableName name) {
    StoredTable table = tables.get(name);
    Long expiry = table == null ? null : table.metadata().getExpirationTime();
    if (expiry != null && expiry <= environment.clock().millis()) {
      tables.remove(name);
      return null;
    }
    return table;
  }

  synchronized StoredTable table(TableName name) {
    dataset(name.project(), name.dataset());
    StoredTable table = find(name);
    if (table == null) {
      throw ServiceError.notFound("Table " + name);
    }
    return table;
  }

  synchronized List<StoredTable> list(String project, String dataset) {
    dataset(project, dataset);
    return List.copyOf(tables.keySet()).stream()
        .filter(
            name ->
                name.project().equals(project)
                    && name.dataset().equals(dataset)
                    && find(name) != null)
        .map(this::table)
        .toList();
  }

  synchronized void checkAbsent(TableName name) {
    if (find(name) != null) {
      throw ServiceError.duplicate("Table " + name);
    }
  }

  /** Creates a table, or replaces one, whose history stays readable. */
  synchronized StoredTable define(TableName name, Table definition, Rows rows, long millis) {
    Table metadata = definition.clone().setCreationTime(millis);
    Long lifetime = dataset(name.project(), name.dataset()).getDefaultTableExpirationMs();
    if (metadata.getExpirationTime() == null && lifetime != null) {
      metadata.setExpirationTime(millis + lifetime);
    }
    return commit(name, metadata, rows, millis);
  }

  synchronized StoredTable commit(TableName name, Table metadata, Rows rows) {
    return commit(name, metadata.clone(), rows, environment.clock().commitMillis());
  }

  private StoredTable commit(TableName name, Table metadata, Rows rows, long millis) {
    TableRules.check(name, metadata);
    if (metadata.getSchema() != null) {
      useLegacyTypeNames(metadata.getSchema().getFields());
    }
    metadata
        .setTableReference(name.reference())
        .setLocation(location(name))
        .setLastModifiedTime(BigInteger.valueOf(millis));
    StoredTable old = find(name);
    List<StoredTable.Version> versions = new ArrayList<>(old == null ? List.of() : old.versions());
    versions.add(
        new StoredTable.Version(millis, rows.alignedTo(Column.listOf(metadata.getSchema()))));
    var table =
        new StoredTable(name, metadata, versions, old == null ? List.of() : old.rowPolicies());
    tables.put(name, table);
    return table;
  }

  private static void useLegacyTypeNames(@Nullable List<TableFieldSchema> fields) {
    for (TableFieldSchema field : requireNonNullElse(fields, List.<TableFieldSchema>of())) {
      field.setType(ColumnType.named(field.getType()).restName);
      useLegacyTypeNames(field.getFields());
    }
  }

  synchronized void delete(TableName name) {
    tables.remove(table(name).name());
  }

  synchronized void addRowPolicy(TableName name, String predicate) {
    StoredTable old = table(name);
    tables.put(
        name,
        new StoredTable(
            name,
            old.metadata(),
            old.versions(),
            Stream.concat(old.rowPolicies().stream(), Stream.of(predicate)).toList()));
  }

  /** The rows that the caller may see: the live ones, or those at {@code snapshot}. */
  Rows visibleRows(StoredTable table, @Nullable Instant snapshot) {
    if (snapshot != null) {
      return historicalRows(table, snapshot.toEpochMilli());
    }
    return table.rowPolicies().isEmpty()
        ? table.rows()
        : new RowFilter(
                "(" + String.join(") OR (", table.rowPolicies()) + ")",
                table,
                table.rows(),
                environment.clock().instant())
            .matching();
  }

  private Rows historicalRows(StoredTable table, long millis) {
    TableName name = table.name();
    if (table.isView() || table.isExternal()) {
      throw ServiceError.invalid(
          "Time travel is not supported for " + table.type() + " " + name + ".");
    }
    if (!table.rowPolicies().isEmpty()) {
      throw Permissions.denied(
          "Table "
              + name
              + ": Permission bigquery.rowAccessPolicies.overrideTimeTravelRestrictions denied on table "
              + name
              + " (or it may not exist).");
    }
    long now = environment.clock().millis();
    long window =
        Duration.ofHours(dataset(name.project(), name.dataset()).getMaxTimeTravelHours())
            .toMillis();
    long earliest = Math.max(now - window, table.versions().get(0).millis());
    if (millis < earliest || millis > now) {
      throw ServiceError.invalid(
          "Invalid snapshot time %d for table %s@%d. Cannot read %s."
              .formatted(
                  millis, name, millis, millis > now ? "in the future" : "before " + earliest));
    }
    return Lists.reverse(table.versions()).stream()
        .filter(version -> version.millis() <= millis)
        .findFirst()
        .orElseThrow()
        .rows();
  }

  void checkColumnAccess(StoredTable table, Collection<String> columns) {
    for (String column : columns) {
      for (String tag :
          table
              .field(column)
              .map(TableFieldSchema::getPolicyTags)
              .map(TableFieldSchema.PolicyTags::getNames)
              .orElse(List.of())) {
        if (environment.permissions().isDenied("datacatalog.categories.fineGrainedGet", tag)) {
          throw Permissions.denied(
              "BigQuery BigQuery: User has neither fine-grained reader nor masked get permission to get data protected by policy tag \"%s\" on column %s.%s."
                  .formatted(tag, table.name().dotted(), column));
        }
      }
    }
  }
}
