package dev.fleetcast.engine.panel;

import dev.fleetcast.engine.Workers;
import dev.fleetcast.engine.grid.Gridder;
import dev.fleetcast.engine.shard.Chunk;
import dev.fleetcast.engine.shard.SeriesRows;
import dev.fleetcast.engine.shard.ShardBuffer;
import dev.fleetcast.engine.source.IdRange;
import dev.fleetcast.engine.source.PanelSource;
import dev.fleetcast.engine.source.Projection;
import dev.fleetcast.engine.source.ReadExpiredException;
import dev.fleetcast.engine.store.Manifest;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Reads chunks of a run's pinned panel in one pass, and works on their series in parallel. */
public final class PanelReader {
  private static final long MOST_BUFFERED_BYTES = 256L << 20;

  private final PanelSource source;
  private final Manifest manifest;
  private final int threads;
  private final Gridder gridder;
  private final AtomicLong steps = new AtomicLong();

  /** Makes something of one chunk's series, which come in id order. Called on several threads. */
  public interface Work<T> extends BiFunction<Chunk, Stream<Placed>, T> {}

  public PanelReader(PanelSource source, Manifest manifest, int threads) {
    this.source = source;
    this.manifest = manifest;
    this.threads = threads;
    gridder = Gridder.of(manifest.config(), manifest.profile());
  }

  /** The memory for rows that wait to be worked on. More go to disk. */
  public static long bufferBytes() {
    return Math.min(MOST_BUFFERED_BYTES, Runtime.getRuntime().maxMemory() / 4);
  }

  /** Batches read and series placed so far: what a heartbeat reports. */
  public long steps() {
    return steps.get();
  }

  /** The work's results in the chunks' order. A read that expires is made again, with its work. */
  public <T> List<T> map(List<Chunk> chunks, Work<T> work) {
    SortedMap<Integer, T> results = new TreeMap<>();
    ReadExpiredException.restarting(
        () -> {
          read(
              chunks,
              (chunk, series) -> Map.entry(chunk.index(), work.apply(chunk, series)),
              result -> results.put(result.getKey(), result.getValue()));
          return true;
        });
    return List.copyOf(results.values());
  }

  /**
   * Works on each chunk as soon as its rows have come.
   *
   * @param chunks at least one, in order
   * @param done takes the results in any order, on the caller's thread, once the read has ended
   * @throws ReadExpiredException before any result is handed over
   */
  public <T> void read(List<Chunk> chunks, Work<T> work, Consumer<T> done) {
    IdRange ids =
        new IdRange(chunks.get(0).ids().first(), chunks.get(chunks.size() - 1).ids().last());
    int valueColumns = Projection.of(manifest.config()).values().size();
    Backlog backlog = new Backlog(2 * threads);
    try (Workers<T> workers = new Workers<>(threads);
        ShardBuffer shard =
            new ShardBuffer(
                chunks,
                valueColumns,
                bufferBytes(),
                rows ->
                    workers.submit(
                        backlog.admit(
                            () ->
                                work.apply(
                                    rows.chunk(), rows.drain().stream().map(this::place)))))) {
      source.read(manifest.snapshot(), ids, shard.andThen(batch -> steps.incrementAndGet()));
      // Only now is it certain that no chunk has further rows, so results wait until here.
      shard.requireComplete();
      for (int i = 0; i < chunks.size(); i++) {
        done.accept(workers.next());
      }
    }
  }

  private Placed place(SeriesRows rows) {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException();
    }
    steps.incrementAndGet();
    return new Placed(rows.id(), gridder.place(rows));
  }
}
