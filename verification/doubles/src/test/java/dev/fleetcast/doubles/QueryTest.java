package dev.fleetcast.doubles;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.cloud.bigquery.Field;
import com.google.cloud.bigquery.Job;
import com.google.cloud.bigquery.JobId;
import com.google.cloud.bigquery.JobInfo;
import com.google.cloud.bigquery.JobStatistics;
import com.google.cloud.bigquery.JobStatus;
import com.google.cloud.bigquery.QueryJobConfiguration;
import com.google.cloud.bigquery.QueryParameterValue;
import com.google.cloud.bigquery.Schema;
import com.google.cloud.bigquery.StandardSQLTypeName;
import com.google.cloud.bigquery.StandardTableDefinition;
import com.google.cloud.bigquery.Table;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class QueryTest extends DoubleFixture {
  @Test
  void timeTravelSeesOldRowsWithinTheWindow() throws Exception {
    String pinned =
        "SELECT COUNT(*) FROM `test-project.d.sales` FOR SYSTEM_TIME AS OF TIMESTAMP_MILLIS("
            + cloud.clock().millis()
            + ")";
    cloud.append("d.sales", List.of(List.of("b", "2026-01-01", 5)));
    assertThat(scalar(pinned)).isEqualTo("3");
    assertThat(scalar("SELECT COUNT(sales.id) FROM d.sales")).isEqualTo("4");
    assertThatThrownBy(() -> query(pinned + " CROSS JOIN d.sales s"))
        .hasMessageContaining("more than one point");
    cloud.clock().advance(Duration.ofDays(8));
    assertThatThrownBy(() -> query(pinned)).hasMessageContaining("Cannot read before");
  }

  @Test
  void copiesExpireAndViewsExpand() throws Exception {
    query(
        "CREATE VIEW d.latest AS SELECT * EXCEPT (day) FROM d.sales QUALIFY ROW_NUMBER() OVER (PARTITION BY id ORDER BY day DESC) = 1");
    query(
        "CREATE TABLE d.copy CLUSTER BY id OPTIONS (expiration_timestamp = TIMESTAMP_ADD(CURRENT_TIMESTAMP(), INTERVAL 1 HOUR), labels = [('k', 'v')]) AS (SELECT * FROM d.latest WHERE id != 'é')");
    assertThat(cloud.rows("d.copy").column("y")).containsExactlyInAnyOrder(2.0, null);
    assertThat(bigQuery.getTable("d", "copy").getLabels()).containsEntry("k", "v");
    assertThatThrownBy(
            () -> query("SELECT * FROM d.latest FOR SYSTEM_TIME AS OF CURRENT_TIMESTAMP()"))
        .hasMessageContaining("Time travel");
    cloud.clock().advance(Duration.ofHours(2));
    query("DROP VIEW d.latest");
    query("CREATE TABLE IF NOT EXISTS d.empty (t TIMESTAMP NOT NULL) PARTITION BY DATE(t)");
    assertThat(bigQuery.listTables("d").iterateAll())
        .extracting(table -> table.getTableId().getTable())
        .containsExactly("empty", "sales");
  }

  @Test
  void speaksBigQuerysDialect() throws Exception {
    assertThat(scalar("SELECT JSON_VALUE(SAFE.PARSE_JSON('{\"a\": 1}'), '$.a')")).isEqualTo("1");
    assertThat(scalar("SELECT (SESSION_USER())")).isEqualTo(CloudDouble.USER);
    assertThat(scalar("SELECT BIGNUMERIC '-1.5' * 2")).isEqualTo("-3");
    assertThat(
            query(
                    "WITH s AS (SELECT * FROM d.sales) SELECT id, GROUPING(day) FROM s GROUP BY GROUPING SETS (id, day)")
                .getTotalRows())
        .isEqualTo(4);
    assertThatThrownBy(() -> query("SELECT nope FROM d.sales"))
        .hasMessageContaining("Unrecognized name: nope");
    var named =
        QueryJobConfiguration.newBuilder("SELECT y FROM d.sales WHERE id = @id")
            .addNamedParameter("id", QueryParameterValue.string("a"))
            .build();
    assertThat(bigQuery.query(named).getTotalRows()).isEqualTo(2);
  }

  @Test
  void collationAndRowPoliciesChangeAnswers() throws Exception {
    cloud.createTable(
        TableSpec.table("d.names", "id STRING").caseInsensitive("id"),
        List.of(List.of("a"), List.of("A")));
    assertThat(scalar("SELECT COUNT(*) FROM d.names WHERE id = 'a'")).isEqualTo("2");
    cloud.addRowPolicy("d.sales", "y > 1");
    assertThat(scalar("SELECT COUNT(*) FROM d.sales")).isEqualTo("1");
  }

  @Test
  void dryRunsCountOnlyTheColumnsRead() {
    Job job =
        bigQuery.create(
            JobInfo.of(
                QueryJobConfiguration.newBuilder("SELECT y FROM d.sales").setDryRun(true).build()));
    assertThat(job.<JobStatistics.QueryStatistics>getStatistics().getTotalBytesProcessed())
        .isEqualTo(16);
  }

  @Test
  void jobsHaveIdsLocationsAndPages() throws Exception {
    cloud.limit(Limit.ROWS_PER_PAGE, 2);
    cloud.faults().keepJobsRunning(1);
    JobId id = JobId.newBuilder().setJob("one").setLocation("europe-west1").build();
    JobInfo info = JobInfo.of(id, QueryJobConfiguration.of("SELECT * FROM d.sales"));
    bigQuery.create(info);
    assertThat(bigQuery.getJob(JobId.of("one"))).isNull();
    assertThat(bigQuery.getJob(id).getStatus().getState()).isEqualTo(JobStatus.State.RUNNING);
    assertThat(bigQuery.getJob(id).getQueryResults().iterateAll()).hasSize(3);
    // The client answers the 409 by fetching the first job.
    assertThat(bigQuery.create(info).getStatus().getState()).isEqualTo(JobStatus.State.DONE);
    assertThat(cloud.log().statements()).hasSize(1);
  }

  @Test
  void tablesEvolveWithinRulesAndRates() {
    Table table = bigQuery.getTable("d", "sales");
    assertThatThrownBy(
            () ->
                table.toBuilder()
                    .setDefinition(
                        StandardTableDefinition.of(
                            Schema.of(Field.of("id", StandardSQLTypeName.INT64))))
                    .build()
                    .update())
        .hasMessageContaining("changed type");
    IntStream.range(0, 5).forEach(i -> table.toBuilder().setDescription("v" + i).build().update());
    assertThat(bigQuery.getTable("d", "sales").getDescription()).isEqualTo("v4");
    assertThatThrownBy(table::update).hasMessageContaining("too many table update");
    cloud.deny("bigquery.tables.get", "test-project.d");
    assertThatThrownBy(table::reload).hasMessageContaining("Permission bigquery.tables.get denied");
  }

  @Test
  void unknownFieldsAndEnumsAreRefused() {
    var type = com.google.api.services.bigquery.model.Table.class;
    assertThatThrownBy(() -> StrictJson.parse("{\"schema\": {\"feilds\": []}}", type))
        .hasMessageContaining("feilds");
    assertThatThrownBy(() -> StrictJson.parse("{\"timePartitioning\": {\"type\": \"WEEK\"}}", type))
        .hasMessageContaining("WEEK");
  }

  @Test
  void groupsALargeTable() throws Exception {
    cloud.createTable(
        TableSpec.table("d.big", "id STRING, day DATE, y FLOAT64"),
        IntStream.range(0, 170_000)
            .mapToObj(i -> List.of("series-" + i % 1700, LocalDate.ofEpochDay(i / 1700), i))
            .toList());
    assertThat(cloud.query("SELECT id, COUNT(y) AS n, MAX(day) FROM d.big GROUP BY id").column("n"))
        .hasSize(1700)
        .containsOnly(100L);
    assertThatThrownBy(
            () -> cloud.query("SELECT * FROM d.big, UNNEST([REPEAT('x', 5000)]) ORDER BY 4"))
        .hasMessageContaining("this large");
  }
}
