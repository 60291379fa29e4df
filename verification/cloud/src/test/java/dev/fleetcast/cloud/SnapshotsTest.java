package dev.fleetcast.cloud;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.cloud.bigquery.Acl;
import com.google.cloud.bigquery.BigQuery;
import com.google.cloud.bigquery.StandardTableDefinition;
import com.google.cloud.bigquery.Table;
import dev.fleetcast.doubles.Call;
import dev.fleetcast.doubles.Clients;
import dev.fleetcast.doubles.CloudDouble;
import dev.fleetcast.doubles.Fault;
import dev.fleetcast.doubles.TableSpec;
import dev.fleetcast.engine.InputException;
import dev.fleetcast.engine.config.TableName;
import dev.fleetcast.engine.source.PanelSource;
import dev.fleetcast.engine.source.SeriesExtent;
import dev.fleetcast.engine.source.Snapshot;
import dev.fleetcast.engine.source.SourceFacts;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SnapshotsTest {
  private static final List<List<Object>> ROWS = Panels.daily(2, 3);
  private static final List<List<Object>> LATER = Panels.daily(3, 1);
  private static final String STAGING = "forecasts_staging";

  @RegisterExtension final TestCloud cloud = new TestCloud();
  private final CloudDouble services = cloud.services;

  private static TableSpec spec(String name) {
    return TableSpec.table(name, TestCloud.COLUMNS);
  }

  private static void assertRefused(Runnable call, String... words) {
    assertThatThrownBy(call::run).isInstanceOf(InputException.class).hasMessageContainingAll(words);
  }

  @ParameterizedTest
  @CsvSource({"table, false", "Iceberg, false", "view, true", "external, true", "BigLake, true"})
  void holdsEachKindOfSourceStill(String kind, boolean copied) {
    String written = kind.equals("view") ? "sales.base" : TestCloud.SOURCE;
    services.createTable(
        switch (kind) {
          case "Iceberg" -> spec(written).managedIceberg();
          case "external" -> spec(written).external();
          case "BigLake" -> spec(written).bigLake();
          default -> spec(written);
        },
        ROWS);
    if (kind.equals("view")) {
      services.createView(TestCloud.SOURCE, "SELECT * FROM `test-project.sales.base`");
    }
    PanelSource source = cloud.source();
    assertThat(source.describe().kind()).contains(kind);
    assertThat(source.describe().copied()).isEqualTo(copied);
    assertThat(source.preview(1).series()).extracting(SeriesExtent::rows).containsExactly(3L);
    assertThat(services.log().statements())
        .noneMatch(statement -> statement.sql().contains("CREATE"));

    Snapshot snapshot = source.pin();
    services.replace(written, LATER);
    source.verify(snapshot);
    assertThat(snapshot.copy() != null).isEqualTo(copied);
    assertThat(snapshot.identity()).isEqualTo(CloudDouble.USER);
    assertThat(source.scan(snapshot, null).series()).hasSize(2);
    assertThat(Panels.readDaily(source, snapshot)).containsExactlyInAnyOrderElementsOf(ROWS);
  }

  @Test
  void sizesATableAndKnowsWhetherItPrunes() {
    services.createTable(
        TableSpec.table(TestCloud.SOURCE, TestCloud.COLUMNS + ", wide STRING").clusteredBy("ts_id"),
        List.of(Panels.row("ab", Panels.START, 1.0, "x".repeat(999))));
    services.createTable(spec("sales.by_date").clusteredBy("ds", "ts_id"), ROWS);
    assertThat(cloud.source().describe())
        .isEqualTo(new SourceFacts("BigQuery table", 1L, 20L, true, true, false));
    assertThat(cloud.source("data.source_table=sales.by_date").describe().prunesById()).isFalse();
  }

  @Test
  void copiesTheProjectionToAPrivateExpiringTable() {
    services.createTable(
        TableSpec.table(TestCloud.SOURCE, TestCloud.COLUMNS + ", secret STRING"), List.of());
    PanelSource source = cloud.source("data.snapshot_mode=copy");
    services
        .faults()
        .next(4, Call.JOB_INSERT, Fault.LOST_REPLY)
        .next(2, Call.DATASET_INSERT, Fault.LOST_REPLY);
    Snapshot snapshot = source.pin();
    assertThat(services.tableNames(STAGING)).hasSize(1);
    assertThat(services.rows(snapshot.copy()).names()).containsExactly("ts_id", "ds", "y");

    BigQuery client = Clients.bigQuery(services.bigQueryEndpoint());
    Table copy = client.getTable(STAGING, TableName.of(snapshot.copy()).table());
    assertThat(copy.getLabels()).containsEntry("app", "fleetcast");
    assertThat(copy.<StandardTableDefinition>getDefinition().getClustering().getFields())
        .containsExactly("ts_id");
    assertThat(client.getDataset(STAGING).getAcl())
        .containsExactly(Acl.of(new Acl.User(CloudDouble.USER), Acl.Role.OWNER));
    assertThat(source.pin().copy()).isNotEqualTo(snapshot.copy());

    services.clock().advance(Duration.ofDays(8));
    assertRefused(() -> source.verify(snapshot), snapshot.copy(), "expired", "new run");
  }

  @Test
  void seesALoadThatHasJustEnded() {
    cloud.createSource(ROWS);
    PanelSource source = cloud.source();
    services.replace(TestCloud.SOURCE, LATER);
    assertThat(Panels.readDaily(source, source.pin())).containsExactlyInAnyOrderElementsOf(LATER);
  }

  @ParameterizedTest
  @ValueSource(strings = {"auto", "copy"})
  void readsTheTimeThatWasAskedFor(String mode) {
    cloud.createSource(ROWS);
    long before = services.clock().millis();
    services.replace(TestCloud.SOURCE, LATER);
    PanelSource source =
        cloud.source("data.snapshot_millis=" + before, "data.snapshot_mode=" + mode);
    Snapshot snapshot = source.pin();
    assertThat(snapshot.millis()).isEqualTo(before);
    assertThat(Panels.readDaily(source, snapshot)).containsExactlyInAnyOrderElementsOf(ROWS);
  }

  @Test
  void refusesASnapshotThatCannotBeHonoured() {
    cloud.createSource(ROWS);
    services.createView("sales.shown", "SELECT * FROM `test-project.sales.panel`");
    long now = services.clock().millis();
    long day = Duration.ofDays(1).toMillis();
    assertRefused(
        cloud.source("data.snapshot_millis=" + (now - day))::pin,
        "" + (now - day),
        "after the table was created");
    assertRefused(
        cloud.source("data.snapshot_millis=" + (now + day))::pin, "" + (now + day), "past time");
    assertRefused(
        cloud.source("data.snapshot_millis=" + now, "data.source_table=sales.shown")::pin,
        "view",
        "no past states");

    PanelSource source = cloud.source();
    Snapshot snapshot = source.pin();
    services.clock().advance(Duration.ofDays(8));
    assertRefused(() -> source.verify(snapshot), "time-travel window", "new run");
    assertRefused(() -> Panels.readDaily(source, snapshot), "time-travel window");
  }

  @ParameterizedTest
  @CsvSource({"panel, owner", "panel, reader", "shown, reader"})
  void refusesRowPoliciesUntilAllowedAndThenCopies(String table, String role) {
    cloud.createSource(ROWS);
    services.createView("sales.shown", "SELECT * FROM `test-project.sales.panel`");
    services.addRowPolicy(TestCloud.SOURCE, "ts_id = 's0'");
    if (role.equals("reader")) {
      services.deny("bigquery.rowAccessPolicies.list", CloudDouble.PROJECT);
    }
    assertRefused(
        cloud.source("data.source_table=sales." + table)::pin,
        "row access",
        "output.allow_unprotected");
    PanelSource source =
        cloud.source("data.source_table=sales." + table, "output.allow_unprotected=true");
    assertThat(Panels.readDaily(source, source.pin()))
        .containsExactlyInAnyOrderElementsOf(ROWS.subList(0, 3));
  }

  @Test
  void refusesPoliciesOnTheColumnsThatItReads() {
    services.createTable(
        TableSpec.table(TestCloud.SOURCE, TestCloud.COLUMNS + ", cost FLOAT64")
            .policyTag("cost", "tag"),
        List.of());
    services.createView(
        "sales.shown", "SELECT ts_id, ds, cost AS y FROM `test-project.sales.panel`");
    assertThat(cloud.source().pin().copy()).isNull();
    assertRefused(
        cloud.source("data.target_col=cost")::pin, "column access", "output.allow_unprotected");
    assertRefused(cloud.source("data.source_table=sales.shown")::pin, "column access");
    assertThat(cloud.source("data.target_col=cost", "output.allow_unprotected=true").pin().copy())
        .isNull();
  }
}
