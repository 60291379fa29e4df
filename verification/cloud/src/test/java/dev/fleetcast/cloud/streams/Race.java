package dev.fleetcast.cloud.streams;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.cloud.bigquery.storage.v1.BigQueryReadClient;
import dev.fleetcast.bigquery.ArrowReads;
import dev.fleetcast.bigquery.BigQuerySource;
import dev.fleetcast.bigquery.GoogleCloud;
import dev.fleetcast.cloud.TestCloud;
import dev.fleetcast.doubles.Clients;
import dev.fleetcast.engine.Workers;
import dev.fleetcast.engine.config.ConfigSource;
import dev.fleetcast.engine.config.RunConfig;
import dev.fleetcast.engine.panel.PanelReader;
import dev.fleetcast.engine.shard.Chunk;
import dev.fleetcast.engine.shard.ChunkPlanner;
import dev.fleetcast.engine.shard.SeriesRows;
import dev.fleetcast.engine.shard.ShardBuffer;
import dev.fleetcast.engine.source.IdRange;
import dev.fleetcast.engine.source.PanelSource;
import dev.fleetcast.engine.source.Snapshot;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.function.ToDoubleFunction;

/** Times the bare client and the product's read path on the same streams, turn and turn about. */
public final class Race {
  private static final int WARM_UP_ROUNDS = 8;
  private static final int ROUNDS = 11;
  private static final int THREADS = ArrowReads.threads();

  /** A horizon of 28 and three folds, which decide the chunks' sizes. */
  private static final int OUTPUT_ROWS_PER_SERIES = 112;

  private record Lap(double seconds, double cpuSeconds) {}

  private Race() {}

  /** Takes the series, the days, then the settings that lead to the server. */
  public static void main(String[] args) throws IOException {
    GeneratedPanel panel = new GeneratedPanel(Integer.parseInt(args[0]), Integer.parseInt(args[1]));
    ConfigSource settings = ConfigSource.empty().set("data.source_table=" + TestCloud.SOURCE);
    for (String setting : List.of(args).subList(2, args.length)) {
      settings = settings.set(setting);
    }
    RunConfig config = settings.resolve();
    List<Chunk> chunks = ChunkPlanner.plan(panel.scan().series(), OUTPUT_ROWS_PER_SERIES);
    List<Lap> bare = new ArrayList<>();
    List<Lap> ours = new ArrayList<>();
    try (GoogleCloud clients = new GoogleCloud(config.cloud());
        BigQueryReadClient client =
            Clients.read(
                java.net.URI.create(config.cloud().endpoints().bigqueryStorage()).getAuthority())) {
      PanelSource source = new BigQuerySource(clients, config);
      Snapshot snapshot = source.pin();
      for (int round = 0; round < WARM_UP_ROUNDS + ROUNDS; round++) {
        bare.add(time(panel, () -> BareReader.drain(client, THREADS)));
        ours.add(time(panel, () -> intoSeries(source, snapshot, chunks)));
      }
    }
    System.out.printf(
        "%,d series of %,d days, shuffled; %d threads; medians of %d rounds, in million rows a second%n",
        panel.series(), panel.days(), THREADS, ROUNDS);
    System.out.printf("%-14s %12s %12s %8s%n", "", "bare client", "into series", "ratio");
    report(
        "elapsed time",
        panel.rows() / median(bare, Lap::seconds),
        panel.rows() / median(ours, Lap::seconds));
    report(
        "CPU time",
        panel.rows() / median(bare, Lap::cpuSeconds),
        panel.rows() / median(ours, Lap::cpuSeconds));
  }

  /** What a worker does before it fits. Returns the rows of all the series. */
  private static long intoSeries(PanelSource source, Snapshot snapshot, List<Chunk> chunks) {
    try (Workers<Long> workers = new Workers<>(THREADS);
        ShardBuffer shard =
            new ShardBuffer(
                chunks,
                1,
                PanelReader.bufferBytes(),
                chunk ->
                    workers.submit(
                        () -> chunk.drain().stream().mapToLong(SeriesRows::size).sum()))) {
      source.read(
          snapshot,
          new IdRange(chunks.get(0).ids().first(), chunks.get(chunks.size() - 1).ids().last()),
          shard);
      shard.requireComplete();
      return chunks.stream().mapToLong(chunk -> workers.next()).sum();
    }
  }

  private static Lap time(GeneratedPanel panel, LongSupplier read) {
    // Neither side pays for the other's garbage.
    System.gc();
    Duration cpu = cpuTime();
    long start = System.nanoTime();
    long rows = read.getAsLong();
    Lap lap = new Lap((System.nanoTime() - start) / 1e9, cpuTime().minus(cpu).toNanos() / 1e9);
    assertThat(rows).isEqualTo(panel.rows());
    return lap;
  }

  private static Duration cpuTime() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
  }

  private static double median(List<Lap> laps, ToDoubleFunction<Lap> measure) {
    return laps.stream().skip(WARM_UP_ROUNDS).mapToDouble(measure).sorted().toArray()[ROUNDS / 2];
  }

  private static void report(String clock, double bare, double ours) {
    System.out.printf("%-14s %12.1f %12.1f %8.2f%n", clock, bare / 1e6, ours / 1e6, ours / bare);
  }
}
