package dev.fleetcast.engine.run;

import dev.fleetcast.engine.Scratch;
import dev.fleetcast.engine.backtest.FoldPlan;
import dev.fleetcast.engine.backtest.Folds;
import dev.fleetcast.engine.calendar.Times;
import dev.fleetcast.engine.fit.SeriesFitter;
import dev.fleetcast.engine.grid.Gridded;
import dev.fleetcast.engine.grid.Gridder;
import dev.fleetcast.engine.registry.PartRows;
import dev.fleetcast.engine.shard.Chunk;
import dev.fleetcast.engine.shard.ChunkBuffer;
import dev.fleetcast.engine.shard.SeriesRows;
import dev.fleetcast.engine.store.ChunkMarker;
import dev.fleetcast.engine.store.Manifest;
import dev.fleetcast.engine.store.Part;
import dev.fleetcast.engine.store.RunFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;

/** Takes one chunk from rows to stored parts: grid, backtest, fit, write. Thread-safe. */
final class ChunkTrainer implements AutoCloseable {
  private final Manifest manifest;
  private final Ports ports;
  private final String workerId;
  private final Runnable afterSeries;
  private final Gridder gridder;
  private final SeriesFitter fitter;
  private final RunFiles files;
  private final String attempt = UUID.randomUUID().toString().substring(0, 13);
  private final BufferAllocator allocator = new RootAllocator();
  private final Scratch scratch = new Scratch();

  ChunkTrainer(Manifest manifest, Ports ports, String workerId, Runnable afterSeries) {
    this.afterSeries = afterSeries;
    this.manifest = manifest;
    this.ports = ports;
    this.workerId = workerId;
    gridder = new Gridder(manifest.config().data(), manifest.profile());
    fitter = new SeriesFitter(manifest.config(), manifest.profile().seasonLength());
    files = new RunFiles(ports.store(), manifest.runId());
  }

  /** Returns the marker that would commit the parts. */
  ChunkMarker train(ChunkBuffer buffer) {
    long startedAt = Times.now();
    Chunk chunk = buffer.chunk();
    try (ChunkResults results = new ChunkResults(manifest, chunk, workerId, allocator)) {
      for (SeriesRows rows : buffer.drain()) {
        if (Thread.currentThread().isInterrupted()) {
          throw new CancellationException();
        }
        forecast(rows, results);
        afterSeries.run();
      }
      List<Part> parts =
          results.tables().stream()
              .filter(rows -> rows.size() > 0)
              .map(rows -> store(chunk, rows))
              .toList();
      return new ChunkMarker(chunk.index(), startedAt, Times.now(), parts, results.tally());
    }
  }

  private void forecast(SeriesRows rows, ChunkResults results) {
    Gridded gridded = gridder.place(rows);
    if (gridded instanceof Gridded.Ready series) {
      FoldPlan plan = manifest.foldPlan();
      Folds folds = null;
      if (plan != null) {
        plan.checkLength(rows.id(), series.values().length);
        folds = plan.foldsOf(series);
      }
      results.addFitted(
          rows.id(), series, folds, fitter.fit(series, folds == null ? List.of() : folds.list()));
    } else if (gridded instanceof Gridded.Inactive inactive) {
      results.addInactive(rows.id(), inactive);
    } else {
      results.addFailed(rows.id(), (Gridded.Failed) gridded);
    }
  }

  private Part store(Chunk chunk, PartRows rows) {
    String key = files.partKey(rows.table(), chunk, attempt);
    Path file = scratch.file(rows.table().id() + "-" + chunk.index());
    ports.partWriter().write(rows, file);
    ports.store().upload(key, file);
    return new Part(rows.table(), key, rows.size());
  }

  @Override
  public void close() {
    scratch.close();
    allocator.close();
  }
}
