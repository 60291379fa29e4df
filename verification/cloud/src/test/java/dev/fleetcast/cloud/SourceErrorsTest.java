package dev.fleetcast.cloud;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetcast.bigquery.BigQuerySource;
import dev.fleetcast.bigquery.GoogleCloud;
import dev.fleetcast.doubles.Call;
import dev.fleetcast.doubles.CloudDouble;
import dev.fleetcast.doubles.Fault;
import dev.fleetcast.doubles.TableSpec;
import dev.fleetcast.engine.InputException;
import dev.fleetcast.engine.RunException;
import dev.fleetcast.engine.config.RunConfig;
import dev.fleetcast.engine.source.PanelSource;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SourceErrorsTest {
  @RegisterExtension final TestCloud cloud = new TestCloud();

  private void assertRefused(PanelSource source, String... words) {
    assertThatThrownBy(() -> Panels.readDaily(source, source.pin()))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll(words);
  }

  private PanelSource sourceIn(String dataset, String location, String... settings) {
    cloud.services.createDataset(dataset, location);
    cloud.services.createTable(
        TableSpec.table(dataset + ".panel", TestCloud.COLUMNS), Panels.daily(1, 2));
    return cloud.source(
        cloud.config(settings).with("data.source_table", dataset + ".panel").resolve());
  }

  @ParameterizedTest
  @CsvSource({
    "bigquery.tables.get, roles/bigquery.dataViewer",
    "bigquery.tables.getData, roles/bigquery.dataViewer",
    "bigquery.jobs.create, roles/bigquery.jobUser",
    "bigquery.readsessions.create, roles/bigquery.readSessionUser",
    "bigquery.readsessions.getData, roles/bigquery.readSessionUser"
  })
  void namesTheRoleThatIsMissing(String permission, String role) {
    cloud.createSource(Panels.daily(1, 2));
    cloud.services.deny(permission, CloudDouble.PROJECT);
    assertRefused(cloud.source(), permission, role);
  }

  @Test
  void billsItsOwnProjectForAnothersTable() {
    PanelSource source = sourceIn("other-project.sales", "US");
    cloud.services.deny("bigquery.jobs.create", "other-project");
    cloud.services.deny("bigquery.readsessions.create", "other-project");
    assertThat(Panels.readDaily(source, source.pin())).hasSize(2);
  }

  @Test
  void namesAMissingTable() {
    assertRefused(cloud.source(), "test-project.sales.panel", "data.source_table");
  }

  @Test
  void namesAWrongLocation() {
    assertRefused(sourceIn("europe", "EU"), "location EU", TestCloud.REGION, "cloud.region=EU");
    assertRefused(
        sourceIn("america", "US", "data.snapshot_mode=copy", "cloud.staging_dataset=sales"),
        "test-project.sales is in the location " + TestCloud.REGION,
        "cloud.staging_dataset");
  }

  @Test
  void saysHowToBringAnOmniTableOver() {
    assertRefused(sourceIn("omni", "aws-us-east-1"), "Omni", "aws-us-east-1", "CREATE TABLE");
  }

  @Test
  void refusesIdsThatACollationWouldMerge() {
    cloud.services.createTable(
        TableSpec.table(TestCloud.SOURCE, TestCloud.COLUMNS).caseInsensitive("ts_id"), List.of());
    assertRefused(cloud.source(), "und:ci", "COLLATE(`ts_id`, '')");
  }

  @Test
  void saysHowToGetCredentials() {
    String secure = cloud.services.bigQueryEndpoint().replace("http:", "https:");
    assertThatThrownBy(cloud.source("cloud.endpoints.bigquery=" + secure)::describe)
        .isInstanceOf(RunException.class)
        .hasMessageContainingAll("credentials", "gcloud auth application-default login");
  }

  @Test
  void soonTellsAPlanThatBigQueryIsUnreachable() {
    RunConfig config = cloud.config().resolve();
    cloud.services.faults().next(1_000, Call.TABLE_GET, Fault.HTTP_503);
    try (GoogleCloud patient = new GoogleCloud(config.cloud())) {
      PanelSource source = new BigQuerySource(patient, config);
      Instant start = Instant.now();
      assertThatThrownBy(source::describe)
          .isInstanceOf(RunException.class)
          .hasMessageContainingAll("unavailable", "cloud.endpoints");
      assertThatThrownBy(() -> source.preview(null)).isInstanceOf(RunException.class);
      assertThat(Duration.between(start, Instant.now())).isLessThan(Duration.ofSeconds(20));
    }
  }
}
