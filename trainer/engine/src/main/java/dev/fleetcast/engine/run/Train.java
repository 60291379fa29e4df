package dev.fleetcast.engine.run;

import dev.fleetcast.engine.Text;
import dev.fleetcast.engine.Workers;
import dev.fleetcast.engine.shard.Chunk;
import dev.fleetcast.engine.shard.Rank;
import dev.fleetcast.engine.shard.ShardBuffer;
import dev.fleetcast.engine.source.IdRange;
import dev.fleetcast.engine.source.Projection;
import dev.fleetcast.engine.store.ChunkMarker;
import dev.fleetcast.engine.store.Manifest;
import dev.fleetcast.engine.store.RunFiles;
import java.util.List;

/** The second step: reads a run of chunks once, fits them on several threads, and commits each. */
public final class Train {
  private static final long MOST_BUFFERED_BYTES = 256L << 20;

  private final Ports ports;
  private final Progress progress;
  private final int threads;

  public Train(Ports ports, Progress progress, int threads) {
    this.ports = ports;
    this.progress = progress;
    this.threads = threads;
  }

  /** Does the chunks of this rank that are not yet committed. */
  public void run(Manifest manifest, Rank rank) {
    RunFiles files = new RunFiles(ports.store(), manifest.runId());
    List<Chunk> share = rank.share(manifest.chunks());
    List<Chunk> pending = files.pending(share);
    if (pending.size() < share.size()) {
      progress.note(
          Text.format(
              "Keeping %,d of %s from an earlier attempt",
              share.size() - pending.size(), Text.count(share.size(), "chunk")));
    }
    if (!pending.isEmpty()) {
      train(manifest, pending, "rank-" + rank.index());
    }
  }

  private void train(Manifest manifest, List<Chunk> chunks, String workerId) {
    IdRange ids =
        new IdRange(chunks.get(0).ids().first(), chunks.get(chunks.size() - 1).ids().last());
    int valueColumns = Projection.of(manifest.config().data()).values().size();
    long budget = Math.min(MOST_BUFFERED_BYTES, Runtime.getRuntime().maxMemory() / 4);
    try (ChunkTrainer trainer = new ChunkTrainer(manifest, ports, workerId);
        Workers<ChunkMarker> workers = new Workers<>(threads);
        ShardBuffer shard =
            new ShardBuffer(
                chunks, valueColumns, budget, rows -> workers.submit(() -> trainer.train(rows)))) {
      ports.source().read(manifest.snapshot(), ids, shard);
      // Only now is it certain that no chunk has further rows, so commits wait until here.
      shard.requireComplete();
      RunFiles files = new RunFiles(ports.store(), manifest.runId());
      long total = chunks.stream().mapToLong(Chunk::series).sum();
      long done = 0;
      for (int i = 0; i < chunks.size(); i++) {
        ChunkMarker marker = workers.next();
        files.commit(marker);
        done += manifest.chunks().get(marker.chunk()).series();
        progress.trained(done, total);
      }
    }
  }
}
