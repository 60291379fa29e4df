package dev.fleetcast.doubles;

import static java.util.Objects.requireNonNullElse;

import com.google.api.services.bigquery.model.Job;
import com.google.api.services.bigquery.model.JobConfigurationQuery;
import com.google.api.services.bigquery.model.JobReference;
import com.google.api.services.bigquery.model.JobStatistics2;
import com.google.api.services.bigquery.model.QueryParameter;
import com.google.api.services.bigquery.model.QueryParameterType;
import com.google.api.services.bigquery.model.QueryParameterValue;
import com.google.api.services.bigquery.model.RowLevelSecurityStatistics;
import com.google.api.services.bigquery.model.Table;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** A query job or a dry run. */
final class QueryWork implements JobWork {
  private final Environment environment;
  private final Warehouse warehouse;
  private final JobConfigurationQuery query;
  private final JobReference reference;
  private final boolean dryRun;
  private boolean deletes;
  private @Nullable ModelStatement model;
  private @Nullable QueryPlan admitted;
  private @Nullable ServiceError refusal;

  QueryWork(Environment environment, Warehouse warehouse, Job job) {
    this.environment = environment;
    this.warehouse = warehouse;
    query = job.getConfiguration().getQuery();
    reference = job.getJobReference();
    dryRun = Boolean.TRUE.equals(job.getConfiguration().getDryRun());
  }

  @Override
  public String admit() {
    if (!Boolean.FALSE.equals(query.getUseLegacySql())) {
      throw ServiceError.unsupported("legacy SQL, the default unless useLegacySql is false");
    }
    if (ServiceError.required(query.getQuery(), "query").length() > 1 << 20) {
      throw ServiceError.invalid(
          "The query is too large. The maximum standard SQL query length is 1024.00K characters.");
    }
    try {
      admitted = plan();
      return admitted.location();
    } catch (ServiceError e) {
      // A bad statement still makes a job, which fails when it runs.
      refusal = e;
      return requireNonNullElse(reference.getLocation(), "US");
    }
  }

  @Override
  public void run(Job job) {
    try {
      if (admitted == null) {
        throw Objects.requireNonNull(refusal);
      }
      execute(admitted, job);
      environment.log().add(new RequestLog.Statement(query.getQuery(), dryRun, null));
    } catch (ServiceError e) {
      environment.log().add(new RequestLog.Statement(query.getQuery(), dryRun, e.text()));
      throw e;
    } finally {
      admitted = null;
    }
  }

  /** A DELETE is planned as the query for the rows that it keeps, and a model as its input. */
  private String plannedSql(QueryPlan.Scope scope) {
    var text = new SqlText(query.getQuery(), scope.now());
    if (text.root.is("ASTCreateModelStatement")) {
      model = new ModelStatement(text, scope);
      return model.query();
    }
    if (!text.root.all("ASTTVF").isEmpty()) {
      return new MlCalls(warehouse, environment.permissions(), scope, text).answered();
    }
    deletes = text.root.is("ASTDeleteStatement");
    if (!deletes) {
      return query.getQuery();
    }
    if (!text.root.has("where")) {
      throw ServiceError.invalidQuery("DELETE must have a WHERE clause.");
    }
    return "SELECT * FROM %s WHERE (%s) IS NOT TRUE"
        .formatted(
            text.original(text.root.child("target_path")), text.original(text.root.child("where")));
  }

  private void keepOnly(QueryPlan plan) {
    synchronized (warehouse) {
      StoredTable table = plan.baseTables().get(0);
      environment.permissions().checkTable("bigquery.tables.updateData", table.name());
      List<List<Object>> kept = plan.evaluate().values();
      warehouse.commit(table.name(), table.metadata(), new Rows(table.columns(), kept));
    }
  }

  private QueryPlan plan() {
    var scope =
        new QueryPlan.Scope(
            reference.getProjectId(),
            query.getDefaultDataset(),
            reference.getLocation(),
            parameters(),
            environment.clock().instant(),
            0);
    var plan = new QueryPlan(plannedSql(scope), scope, warehouse, environment.permissions());
    if (model != null) {
      plan.enter(model.target);
    } else if (!plan.isQuery()) {
      plan.enter(new DdlStatement(plan).target);
    } else if (query.getDestinationTable() != null) {
      plan.enter(TableName.of(query.getDestinationTable()));
    }
    return plan;
  }

  private void execute(QueryPlan plan, Job job) {
    long bytes = plan.bytesProcessed();
    long billed = dryRun || bytes == 0 ? 0 : Math.max(bytes, 10L << 20);
    if (query.getMaximumBytesBilled() != null && billed > query.getMaximumBytesBilled()) {
      throw new ServiceError(
          400,
          "bytesBilledLimitExceeded",
          "Query exceeded limit for bytes billed: %d. %d or higher required."
              .formatted(query.getMaximumBytesBilled(), billed));
    }
    var statistics =
        new JobStatistics2()
            .setTotalBytesProcessed(bytes)
            .setTotalBytesBilled(billed)
            .setCacheHit(false)
            .setReferencedTables(
                new ArrayList<>(
                    plan.baseTables().stream().map(table -> table.name().reference()).toList()));
    job.getStatistics().setTotalBytesProcessed(bytes).setQuery(statistics);
    if (plan.baseTables().stream().anyMatch(table -> !table.rowPolicies().isEmpty())) {
      // Sizes are withheld, since they would tell of the hidden rows.
      statistics.setTotalBytesProcessed(null).setTotalBytesBilled(null);
      job.getStatistics()
          .setTotalBytesProcessed(null)
          .setRowLevelSecurityStatistics(
              new RowLevelSecurityStatistics().setRowLevelSecurityApplied(true));
    }
    if (deletes) {
      statistics.setStatementType("DELETE");
      if (!dryRun) {
        // Planned again, on the rows that the table has now.
        keepOnly(plan());
      }
    } else if (model != null) {
      statistics.setStatementType("CREATE_MODEL");
      if (!dryRun) {
        statistics.setDdlOperationPerformed(model.run(plan, warehouse, environment.permissions()));
      }
    } else if (plan.isQuery()) {
      statistics.setStatementType("SELECT").setSchema(Column.schema(plan.columns()));
      if (!dryRun) {
        store(plan);
      }
    } else {
      var ddl = new DdlStatement(plan);
      statistics.setStatementType(ddl.type()).setDdlTargetTable(ddl.target.reference());
      if (!dryRun) {
        statistics.setDdlOperationPerformed(
            ddl.run(warehouse, new TableWriter(environment, warehouse), environment.permissions()));
        query.setDestinationTable(ddl.target.reference());
      } else if (ddl.type().startsWith("CREATE")) {
        environment
            .permissions()
            .checkDataset("bigquery.tables.create", ddl.target.project(), ddl.target.dataset());
      }
    }
  }

  private void store(QueryPlan plan) {
    Rows rows = plan.evaluate();
    if (!plan.text.root.child("query").has("order_by")) {
      // No order was asked for, so none may be relied on.
      var shuffled = new ArrayList<>(rows.values());
      Collections.shuffle(shuffled, new Random(query.getQuery().hashCode()));
      rows = new Rows(rows.columns, shuffled);
    }
    Table layout = new Table().setSchema(Column.schema(rows.columns));
    if (query.getDestinationTable() == null) {
      TableName anonymous = warehouse.anonymousName(reference.getProjectId(), plan.location());
      warehouse.define(anonymous, layout, rows, environment.clock().millis());
      query.setDestinationTable(anonymous.reference());
    } else {
      layout.setClustering(query.getClustering()).setTimePartitioning(query.getTimePartitioning());
      new TableWriter(environment, warehouse)
          .write(
              TableName.of(query.getDestinationTable()),
              layout,
              rows,
              query.getCreateDisposition(),
              requireNonNullElse(query.getWriteDisposition(), "WRITE_EMPTY"));
    }
  }

  private Rows parameters() {
    List<Column> columns = new ArrayList<>();
    List<Object> values = new ArrayList<>();
    for (QueryParameter parameter :
        requireNonNullElse(query.getQueryParameters(), List.<QueryParameter>of())) {
      QueryParameterType element = parameter.getParameterType().getArrayType();
      ColumnType type =
          ColumnType.named(requireNonNullElse(element, parameter.getParameterType()).getType());
      if (parameter.getName() == null || type == ColumnType.STRUCT) {
        throw ServiceError.unsupported("positional or struct parameters");
      }
      QueryParameterValue value =
          requireNonNullElse(parameter.getParameterValue(), new QueryParameterValue());
      columns.add(
          Column.of(parameter.getName(), type, List.of())
              .with(element == null ? Column.Mode.NULLABLE : Column.Mode.REPEATED));
      values.add(
          value.getArrayValues() == null
              ? value.getValue()
              : Lists.transform(value.getArrayValues(), QueryParameterValue::getValue));
    }
    return new Rows(columns, List.of(Cells.coerceRow(columns, values)));
  }
}
