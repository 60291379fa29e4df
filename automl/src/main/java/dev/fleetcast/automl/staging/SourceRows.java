package dev.fleetcast.automl.staging;

import com.google.api.services.bigquery.model.Table;
import com.google.api.services.bigquery.model.TableFieldSchema;
import dev.fleetcast.bigquery.Catalog;
import dev.fleetcast.bigquery.SourceColumns;
import dev.fleetcast.bigquery.Sql;
import dev.fleetcast.engine.config.DataConfig;
import dev.fleetcast.engine.config.FeaturesConfig;
import dev.fleetcast.engine.shard.Chunk;
import dev.fleetcast.engine.source.IdRange;
import dev.fleetcast.engine.source.Projection;
import dev.fleetcast.engine.source.Snapshot;
import dev.fleetcast.engine.store.Manifest;
import dev.fleetcast.models.Driver;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The run's snapshot, projection and subset as a query, with every value as the engine reads it.
 */
final class SourceRows {
  private static final String ROWS =
      """
      SELECT ${id} AS id, ${time} AS t, IF(${time} <= ${lastVisible}, ${target}, NULL) AS y,
          ${time} <= ${lastVisible} AND ${stockOut} != 0 AS stock_out,
          ${order} AS row_order, ${end} AS end_t${covariates}
        FROM ${source}
        WHERE ${subset}""";

  private final Manifest manifest;
  private final Table table;
  private final SourceColumns columns;
  private final List<Covariate> covariates = new ArrayList<>();

  /** Takes the table that holds the snapshot. */
  SourceRows(Manifest manifest, Table table) {
    this.manifest = manifest;
    this.table = table;
    columns = new SourceColumns(table, Projection.of(manifest.config()));
    FeaturesConfig features = manifest.config().features();
    declare(features.futureCovariates(), Driver.Role.FUTURE);
    declare(features.pastCovariates(), Driver.Role.PAST);
    declare(features.staticCovariates(), Driver.Role.STATIC);
  }

  private void declare(List<String> names, Driver.Role role) {
    for (String name : names) {
      boolean categorical =
          type(name).equals("STRING") || name.equalsIgnoreCase(manifest.config().data().tsIdCol());
      covariates.add(new Covariate(covariates.size(), name, role, categorical));
    }
  }

  List<Covariate> covariates() {
    return List.copyOf(covariates);
  }

  String location() {
    return table.getLocation();
  }

  String sql() {
    DataConfig data = manifest.config().data();
    Snapshot snapshot = manifest.snapshot();
    List<Chunk> chunks = manifest.chunks();
    IdRange ids =
        new IdRange(chunks.get(0).ids().first(), chunks.get(chunks.size() - 1).ids().last());
    return Template.of(ROWS)
        .with("id", columns.id())
        .with("time", columns.micros())
        .with("lastVisible", data.lastVisibleTime())
        .with("target", number(data.targetCol()))
        .with("stockOut", number(null))
        .with("order", number(data.duplicatesOrderCol()))
        .with("end", number(data.endCol()))
        .withMore("covariates", covariates, each -> value(each) + " AS " + each.column())
        .with(
            "source",
            Sql.tableAt(
                Catalog.name(table.getTableReference()),
                snapshot.copy() == null ? snapshot.millis() : null))
        .with("subset", columns.within(ids))
        .fill();
  }

  private String value(Covariate covariate) {
    return covariate.categorical()
        ? "IFNULL(CAST(" + Sql.name(covariate.name()) + " AS STRING), '')"
        : number(covariate.name());
  }

  /** A FLOAT64 that is never NaN. Times are in microseconds. */
  private String number(@Nullable String column) {
    if (column == null) {
      return "CAST(NULL AS FLOAT64)";
    }
    String name = Sql.name(column);
    String value =
        switch (type(column)) {
          case "FLOAT", "FLOAT64" -> "IF(IS_NAN(" + name + "), NULL, " + name + ")";
          case "BOOLEAN", "BOOL" -> "CAST(" + name + " AS INT64)";
          case "TIMESTAMP" -> "UNIX_MICROS(" + name + ")";
          case "DATE", "DATETIME" -> "UNIX_MICROS(TIMESTAMP(" + name + ", 'UTC'))";
          default -> name;
        };
    return "CAST(" + value + " AS FLOAT64)";
  }

  private String type(String column) {
    return Catalog.fields(table).stream()
        .filter(field -> field.getName().equalsIgnoreCase(column))
        .map(TableFieldSchema::getType)
        .findFirst()
        .orElseThrow();
  }
}
