package dev.fleetcast.doubles;

import com.google.api.services.bigquery.model.Table;
import com.google.api.services.bigquery.model.TableFieldSchema;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;

/** A table or view at one moment. Changes make a new one; {@code metadata} is never mutated. */
record StoredTable(
    TableName name, Table metadata, List<Version> versions, List<String> rowPolicies) {
  /** The rows from a commit time on. */
  record Version(long millis, Rows rows) {}

  Rows rows() {
    return versions.get(versions.size() - 1).rows();
  }

  List<Column> columns() {
    return rows().columns;
  }

  boolean isView() {
    return metadata.getView() != null;
  }

  boolean isExternal() {
    return metadata.getExternalDataConfiguration() != null;
  }

  boolean isBigLake() {
    return isExternal() && metadata.getExternalDataConfiguration().getConnectionId() != null;
  }

  String type() {
    return isView() ? "VIEW" : isExternal() ? "EXTERNAL" : "TABLE";
  }

  Optional<TableFieldSchema> field(String column) {
    return metadata.getSchema() == null
        ? Optional.empty()
        : metadata.getSchema().getFields().stream()
            .filter(field -> field.getName().equalsIgnoreCase(column))
            .findFirst();
  }

  /** The table as tables.get shows it. */
  Table resource() {
    Table table =
        metadata
            .clone()
            .setKind("bigquery#table")
            .setId(name.toString())
            .setType(type())
            .setEtag(metadata.getLastModifiedTime().toString());
    boolean stores = !isView() && !isExternal();
    return table
        .setNumRows(BigInteger.valueOf(stores ? rows().size() : 0))
        .setNumBytes(stores ? rows().bytes() : 0);
  }
}
