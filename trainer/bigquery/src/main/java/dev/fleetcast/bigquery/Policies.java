package dev.fleetcast.bigquery;

import com.google.api.services.bigquery.model.JobStatistics;
import com.google.api.services.bigquery.model.Table;
import com.google.api.services.bigquery.model.TableFieldSchema;
import dev.fleetcast.engine.InputException;
import dev.fleetcast.engine.Text;
import dev.fleetcast.engine.config.TableName;
import java.util.List;

/** The access policies that a source shows to this identity. */
record Policies(boolean onRows, boolean onColumns, boolean masking) {
  /**
   * Looks at a table, or through a view at the tables that it reads.
   *
   * @param dryRun of the projection; it tells any reader of row policies, while only an owner may
   *     list them
   */
  static Policies of(Catalog catalog, Table source, SourceColumns columns, JobStatistics dryRun) {
    List<Table> tables = List.of(source);
    List<TableFieldSchema> fields = columns.fields();
    if (SourceKind.of(source).isView()) {
      tables =
          Absent.asEmpty(dryRun.getQuery().getReferencedTables()).stream()
              .flatMap(table -> catalog.visibleTable(Catalog.name(table)).stream())
              .toList();
      // Any of their columns may feed the view's.
      fields = tables.stream().flatMap(table -> Catalog.fields(table).stream()).toList();
    }
    boolean filtered =
        dryRun.getRowLevelSecurityStatistics() != null
            && Boolean.TRUE.equals(
                dryRun.getRowLevelSecurityStatistics().getRowLevelSecurityApplied());
    boolean masked =
        dryRun.getDataMaskingStatistics() != null
            && Boolean.TRUE.equals(dryRun.getDataMaskingStatistics().getDataMaskingApplied());
    return new Policies(
        filtered
            || tables.stream()
                .filter(table -> !SourceKind.of(table).isView())
                .anyMatch(
                    table -> catalog.listsRowPolicies(Catalog.name(table.getTableReference()))),
        masked || fields.stream().anyMatch(Policies::isProtected),
        masked);
  }

  private static boolean isProtected(TableFieldSchema field) {
    return (field.getPolicyTags() != null
            && !Absent.asEmpty(field.getPolicyTags().getNames()).isEmpty())
        || !Absent.asEmpty(field.getDataPolicies()).isEmpty()
        || Absent.asEmpty(field.getFields()).stream().anyMatch(Policies::isProtected);
  }

  /** Whether the rows depend on who reads them and when, which no snapshot time can hold still. */
  boolean alterRows() {
    return onRows || masking;
  }

  void requireNone(TableName source) {
    if (onRows || onColumns) {
      throw new InputException(
          Text.format(
              "%s has %s policies. The results hold its actual values and carry no policies. Restrict who can read the registry and the"
                  + " run store, then set output.allow_unprotected=true.",
              source, onRows ? "row access" : "column access"));
    }
  }
}
