package dev.fleetcast.doubles;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.cloud.bigquery.FormatOptions;
import com.google.cloud.bigquery.Job;
import com.google.cloud.bigquery.JobInfo;
import com.google.cloud.bigquery.JobStatistics;
import com.google.cloud.bigquery.LoadJobConfiguration;
import com.google.cloud.bigquery.TableId;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LoadTest extends DoubleFixture {
  @TempDir Path folder;

  private void parquet(String name, String select) throws Exception {
    Path file = folder.resolve(name);
    try (var duck = DriverManager.getConnection("jdbc:duckdb:;autoinstall_known_extensions=false");
        var statement = duck.createStatement()) {
      statement.execute("COPY (" + select + ") TO '" + file + "' (FORMAT PARQUET)");
    }
    cloud.putObject("b", name, Files.readAllBytes(file));
  }

  private Job load(String table, String object, FormatOptions format) {
    return bigQuery.getJob(
        bigQuery
            .create(
                JobInfo.of(
                    LoadJobConfiguration.of(TableId.of("d", table), "gs://b/" + object, format)))
            .getJobId());
  }

  @Test
  void parquetIsCheckedByNameAndType() throws Exception {
    cloud.createTable(TableSpec.table("d.out", "t TIMESTAMP, day DATE, j JSON"), List.of());
    parquet("good", "SELECT DATE '2026-01-01' AS day, TIMESTAMPTZ '2026-01-01 02:00:00+00' AS t");
    parquet("text", "SELECT '{}' AS j");
    parquet("optional", "SELECT unnest(['x', NULL]) AS id");
    assertThat(
            load("out", "go*", FormatOptions.parquet())
                .<JobStatistics.LoadStatistics>getStatistics()
                .getOutputRows())
        .isEqualTo(1);
    assertThat(cloud.rows("d.out").column("t"))
        .containsExactly(Instant.parse("2026-01-01T02:00:00Z"));
    assertThat(load("out", "text", FormatOptions.parquet()).getStatus().getError().getMessage())
        .contains("from JSON to STRING");
    assertThat(
            load("sales", "optional", FormatOptions.parquet()).getStatus().getError().getMessage())
        .contains("from REQUIRED to NULLABLE");
  }

  @Test
  void failedLoadsWriteNothingButSpendQuota() {
    cloud.limit(Limit.LOADS_PER_TABLE_PER_DAY, 2);
    cloud.putObject("b", "good", "{\"id\": \"z\"}".getBytes(UTF_8));
    cloud.putObject("b", "bad", "{\"id\": \"z\"}\n{\"y\": 1}".getBytes(UTF_8));
    cloud.faults().next(1, Call.LOAD_JOB, Fault.BACKEND_ERROR);
    List.of("good", "bad", "good").forEach(object -> load("sales", object, FormatOptions.json()));
    cloud.clock().advance(Duration.ofDays(1));
    load("sales", "good", FormatOptions.json());
    assertThat(cloud.log().loads())
        .extracting(RequestLog.Load::error)
        .containsExactly("backendError", "invalid", "quotaExceeded", null);
    assertThat(cloud.rows("d.sales").size()).isEqualTo(4);
  }

  @Test
  void partitionsAreCounted() {
    cloud.createTable(TableSpec.table("d.out", "day DATE").partitionedByDay("day"), List.of());
    cloud.putObject(
        "b", "two", "{\"day\": \"2026-01-01\"}\n{\"day\": \"2026-01-02\"}".getBytes(UTF_8));
    cloud.limit(Limit.PARTITION_MODIFICATIONS_PER_DAY, 3);
    assertThat(load("out", "two", FormatOptions.json()).getStatus().getError()).isNull();
    assertThat(load("out", "two", FormatOptions.json()).getStatus().getError().getMessage())
        .contains("partition modifications");
  }
}
