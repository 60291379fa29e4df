package dev.fleetcast.bigquery;

import com.google.api.services.bigquery.model.Table;

/** What a source is, which decides how it is held still. */
enum SourceKind {
  TABLE("table"),
  ICEBERG("managed Iceberg table"),
  VIEW("view"),
  MATERIALIZED_VIEW("materialized view"),
  SNAPSHOT("table snapshot"),
  EXTERNAL("external or BigLake table");

  private final String noun;

  SourceKind(String noun) {
    this.noun = noun;
  }

  static SourceKind of(Table table) {
    return switch (table.getType()) {
      case "TABLE" -> table.getBiglakeConfiguration() == null ? TABLE : ICEBERG;
      case "VIEW" -> VIEW;
      case "MATERIALIZED_VIEW" -> MATERIALIZED_VIEW;
      case "SNAPSHOT" -> SNAPSHOT;
      default -> EXTERNAL;
    };
  }

  boolean travelsInTime() {
    return this == TABLE || this == ICEBERG;
  }

  boolean isView() {
    return this == VIEW || this == MATERIALIZED_VIEW;
  }

  String noun() {
    return "BigQuery " + noun;
  }
}
