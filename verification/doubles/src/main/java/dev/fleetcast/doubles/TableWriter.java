package dev.fleetcast.doubles;

import com.google.api.services.bigquery.model.Table;
import com.google.api.services.bigquery.model.TimePartitioning;
import com.google.api.services.bigquery.model.ViewDefinition;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Clients' changes to tables, each atomic and checked against permissions and quotas. */
final class TableWriter {
  private final Environment environment;
  private final Warehouse warehouse;

  TableWriter(Environment environment, Warehouse warehouse) {
    this.environment = environment;
    this.warehouse = warehouse;
  }

  /** Creates or replaces a table or view. */
  StoredTable define(TableName name, Table definition, Rows rows) {
    environment
        .permissions()
        .checkDataset("bigquery.tables.create", name.project(), name.dataset());
    Table complete = withViewSchema(name, definition);
    TableRules.check(name, complete);
    spend(name, complete, rows);
    return warehouse.define(name, complete, rows, environment.clock().commitMillis());
  }

  StoredTable update(StoredTable old, Table next) {
    if ((next.getView() != null) != old.isView()) {
      throw ServiceError.invalid("Cannot change the type of " + old.name());
    }
    if (!Objects.equals(partitionKey(old.metadata()), partitionKey(next))) {
      throw ServiceError.invalid("Cannot change partitioning spec for table " + old.name());
    }
    Table complete =
        withViewSchema(old.name(), next).setCreationTime(old.metadata().getCreationTime());
    if (!old.isView()) {
      TableRules.checkEvolution(old.name(), old.columns(), Column.listOf(complete.getSchema()));
    }
    environment.quotas().spend(Limit.TABLE_UPDATES_PER_10_SECONDS, old.name().toString(), 1);
    return warehouse.commit(old.name(), complete, old.rows());
  }

  /** Writes a job's rows to its destination; {@code layout} is how the job would create that. */
  void write(
      TableName name,
      Table layout,
      Rows rows,
      @Nullable String createDisposition,
      String writeDisposition) {
    synchronized (warehouse) {
      environment.permissions().checkTable("bigquery.tables.updateData", name);
      StoredTable old = warehouse.find(name);
      if (old == null) {
        if ("CREATE_NEVER".equals(createDisposition)) {
          throw ServiceError.notFound("Table " + name);
        }
        define(name, layout, rows);
        return;
      }
      checkWritable(old, layout, writeDisposition);
      Table metadata = old.metadata().clone();
      if (writeDisposition.equals("WRITE_TRUNCATE") || old.columns().isEmpty()) {
        metadata.setSchema(layout.getSchema());
      } else {
        TableRules.checkAppend(name, old.columns(), rows.columns);
      }
      Rows added = rows.alignedTo(Column.listOf(metadata.getSchema()));
      spend(name, metadata, added);
      warehouse.commit(
          name,
          metadata,
          writeDisposition.equals("WRITE_APPEND")
              ? old.rows().alignedTo(added.columns).plus(added)
              : added);
    }
  }

  private static void checkWritable(StoredTable old, Table layout, String writeDisposition) {
    if (old.isView() || old.isExternal()) {
      throw ServiceError.invalid(
          old.name()
              + " is not allowed for this operation because it currently has type "
              + old.type()
              + ".");
    }
    if (writeDisposition.equals("WRITE_EMPTY") && old.rows().size() > 0) {
      throw ServiceError.duplicate("Table " + old.name());
    }
    if ((layout.getTimePartitioning() != null
            && !partitionKey(layout).equals(partitionKey(old.metadata())))
        || (layout.getClustering() != null
            && !layout.getClustering().equals(old.metadata().getClustering()))) {
      throw ServiceError.invalid("Incompatible table partitioning specification for " + old.name());
    }
  }

  static String partitionKey(Table table) {
    TimePartitioning partitioning = table.getTimePartitioning();
    return partitioning == null ? "" : partitioning.getType() + " " + partitioning.getField();
  }

  private Table withViewSchema(TableName name, Table definition) {
    ViewDefinition view = definition.getView();
    if (view == null) {
      return definition;
    }
    if (!Boolean.FALSE.equals(view.getUseLegacySql())) {
      throw ServiceError.unsupported("legacy SQL, the default unless useLegacySql is false");
    }
    QueryPlan plan =
        QueryPlan.ofView(
            ServiceError.required(view.getQuery(), "query"),
            name,
            environment.clock().instant(),
            1,
            warehouse,
            environment.permissions());
    return definition.clone().setSchema(Column.schema(plan.columns()));
  }

  private void spend(TableName name, Table metadata, Rows written) {
    Quotas quotas = environment.quotas();
    int partitions = written.size() == 0 ? 0 : TableRules.partitions(metadata, written);
    int allowed = quotas.get(Limit.PARTITIONS_PER_JOB);
    if (partitions > allowed) {
      throw new ServiceError(
          400,
          "resourcesExceeded",
          "Too many partitions produced by query, allowed %d, query produces at least %d partitions"
              .formatted(allowed, partitions));
    }
    quotas.spend(Limit.TABLE_UPDATES_PER_10_SECONDS, name.toString(), 1);
    quotas.spend(Limit.PARTITION_MODIFICATIONS_PER_DAY, name.toString(), partitions);
  }
}
