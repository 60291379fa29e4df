package dev.fleetcast.cloud;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.fleetcast.doubles.RequestLog;
import dev.fleetcast.doubles.TableSpec;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/**
 * A Vertex AI job's replicas, as separate JVMs. {@code -Dpanel=/path/file.csv[.gz]} gives them
 * another panel: unquoted columns ts_id, ds (a date) and y, then any others.
 */
class ReplicasTest {
  private static final int REPLICAS = 4;
  private static final String CLUSTER_SPEC =
      """
      {"cluster": {"workerpool0": ["a:2222"], "workerpool1": ["b:2222", "c:2222", "d:2222"]},
       "environment": "cloud", "task": {"type": "workerpool%d", "index": %d}}
      """;

  /** However slow the machine, no replica is taken over. */
  private static final List<String> JOB =
      List.of("data.horizon=18", "compute.takeover_seconds=3600");

  @RegisterExtension final TestCloud cloud = new TestCloud();
  @TempDir Path folder;
  private final List<Process> replicas = new ArrayList<>();

  @AfterEach
  void stopReplicas() {
    replicas.forEach(Process::destroyForcibly);
  }

  @Test
  @Timeout(900)
  void publishWhatAFileRunDoesFromAQuarterOfTheRowsEach() throws IOException, InterruptedException {
    String given = System.getProperty("panel");
    Path file =
        given != null
            ? Path.of(given)
            : Panels.writeCsv(folder.resolve("panel.csv"), Panels.daily(150, 200));
    int rows = createSource(file);
    PublishedRows fromFile = PublishedRows.ofFileRun(file, folder.resolve("store"), JOB);

    for (int rank = 0; rank < REPLICAS; rank++) {
      replicas.add(start(rank));
    }
    // Rank 0 comes last, since it would wait for a peer that failed to start.
    for (int rank = REPLICAS - 1; rank >= 0; rank--) {
      assertThat(replicas.get(rank).waitFor()).as(Files.readString(log(rank))).isZero();
    }

    PublishedRows.of(cloud.services).assertSameAs(fromFile);
    assertThat(Set.copyOf(cloud.services.rows("forecasts.forecast_metadata").column("worker_id")))
        .containsExactlyInAnyOrder("rank-0", "rank-1", "rank-2", "rank-3");
    assertThat(cloud.services.rows("forecasts.run_registry").column("status"))
        .containsExactly("RUNNING", "COMPLETED");
    assertThat(cloud.services.log().statements())
        .filteredOn(query -> !query.dryRun() && query.sql().contains(TestCloud.SOURCE))
        .as("id scans")
        .hasSize(1);
    List<RequestLog.Read> reads = cloud.readsOf(TestCloud.SOURCE);
    assertThat(reads)
        .hasSize(REPLICAS)
        .allSatisfy(
            read -> {
              assertThat(read.fields()).containsExactly("ts_id", "ds", "y");
              assertThat(read.snapshot()).isNotNull().isEqualTo(reads.get(0).snapshot());
              assertThat((double) read.rowsServed() / rows).isCloseTo(0.25, within(0.06));
            });
    List<Long> served = reads.stream().map(RequestLog.Read::rowsServed).toList();
    assertThat(served.stream().mapToLong(Long::longValue).sum()).isEqualTo(rows);
    System.out.printf("Replicas read %s of %d rows, and published %s%n", served, rows, fromFile);
  }

  /** With a column that no replica should ask for. Returns the number of rows. */
  private int createSource(Path file) throws IOException {
    try (InputStream raw = Files.newInputStream(file);
        InputStream csv = file.toString().endsWith(".gz") ? new GZIPInputStream(raw) : raw) {
      List<List<Object>> rows =
          new String(csv.readAllBytes(), UTF_8)
              .lines()
              .skip(1)
              .map(line -> line.split(",", -1))
              .map(cells -> Panels.row("unread", cells[0], cells[1], cells[2]))
              .toList();
      cloud.services.createTable(
          TableSpec.table(TestCloud.SOURCE, "note STRING, " + TestCloud.COLUMNS), rows);
      return rows.size();
    }
  }

  private Process start(int rank) throws IOException {
    Stream<String> words =
        Stream.concat(
            Stream.of("run", "--source=" + TestCloud.SOURCE),
            JOB.stream().map(setting -> "--set=" + setting));
    ProcessBuilder replica =
        Command.process(List.of(), cloud.arguments(words.toArray(String[]::new)));
    replica
        .environment()
        .put("CLUSTER_SPEC", CLUSTER_SPEC.formatted(Math.min(rank, 1), Math.max(0, rank - 1)));
    replica.environment().put("CLOUD_ML_JOB_ID", "4815162342");
    return replica.redirectErrorStream(true).redirectOutput(log(rank).toFile()).start();
  }

  private Path log(int rank) {
    return folder.resolve("rank-" + rank + ".log");
  }
}
