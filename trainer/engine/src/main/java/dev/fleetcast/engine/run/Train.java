package dev.fleetcast.engine.run;

import dev.fleetcast.engine.Text;
import dev.fleetcast.engine.Workers;
import dev.fleetcast.engine.fleet.Heartbeat;
import dev.fleetcast.engine.fleet.Supervisor;
import dev.fleetcast.engine.shard.Chunk;
import dev.fleetcast.engine.shard.Rank;
import dev.fleetcast.engine.shard.ShardBuffer;
import dev.fleetcast.engine.source.IdRange;
import dev.fleetcast.engine.source.Projection;
import dev.fleetcast.engine.source.ReadExpiredException;
import dev.fleetcast.engine.store.ChunkMarker;
import dev.fleetcast.engine.store.Manifest;
import dev.fleetcast.engine.store.RunFiles;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** The second step: reads a run of chunks once, fits them on several threads, and commits each. */
public final class Train {
  private static final long MOST_BUFFERED_BYTES = 256L << 20;

  private final Ports ports;
  private final Progress progress;
  private final int threads;

  /** Batches read and series fitted: what a heartbeat reports. */
  private final AtomicLong steps = new AtomicLong();

  public Train(Ports ports, Progress progress, int threads) {
    this.ports = ports;
    this.progress = progress;
    this.threads = threads;
  }

  /**
   * Does this rank's chunks that are not yet committed. Rank 0 returns only when every chunk of the
   * run is committed, and does those of any peer that stalls.
   */
  public void run(Manifest manifest, Rank rank) {
    RunFiles files = new RunFiles(ports.store(), manifest.runId());
    Duration patience = manifest.config().compute().patience();
    if (rank.index() > 0) {
      try (Heartbeat heartbeat =
          new Heartbeat(ports.store(), files.heartbeatKey(rank), patience, steps::get)) {
        heartbeat.during(
            () -> {
              trainShare(manifest, files, rank);
              return true;
            });
      }
      return;
    }
    trainShare(manifest, files, rank);
    if (rank.worldSize() > 1) {
      progress.note(
          Text.format(
              "Waiting for the other ranks; one that makes no progress for %d s is taken over",
              patience.toSeconds()));
      new Supervisor(ports.store(), manifest, patience)
          .awaitPeers(
              rank.worldSize(),
              (peer, chunks) -> {
                progress.note(
                    Text.format(
                        "Taking over %s from rank %d",
                        Text.count(chunks.size(), "chunk"), peer.index()));
                train(manifest, chunks, "rank-0");
              });
    }
  }

  /** The memory for rows that wait to be fitted. More go to disk. */
  public static long bufferBytes() {
    return Math.min(MOST_BUFFERED_BYTES, Runtime.getRuntime().maxMemory() / 4);
  }

  private void trainShare(Manifest manifest, RunFiles files, Rank rank) {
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

  /** Nothing is committed until a read ends, so an expired one leaves the same chunks to do. */
  private void train(Manifest manifest, List<Chunk> chunks, String workerId) {
    ReadExpiredException.restarting(
        () -> {
          readAndTrain(manifest, chunks, workerId);
          return true;
        });
  }

  private void readAndTrain(Manifest manifest, List<Chunk> chunks, String workerId) {
    IdRange ids =
        new IdRange(chunks.get(0).ids().first(), chunks.get(chunks.size() - 1).ids().last());
    int valueColumns = Projection.of(manifest.config()).values().size();
    Backlog backlog =
        new Backlog(2 * threads, chunks.stream().mapToLong(Chunk::series).sum(), progress);
    try (ChunkTrainer trainer =
            new ChunkTrainer(manifest, ports, workerId, steps::incrementAndGet);
        Workers<ChunkMarker> workers = new Workers<>(threads);
        ShardBuffer shard =
            new ShardBuffer(
                chunks,
                valueColumns,
                bufferBytes(),
                rows -> workers.submit(backlog.admit(rows.chunk(), () -> trainer.train(rows))))) {
      ports
          .source()
          .read(manifest.snapshot(), ids, shard.andThen(batch -> steps.incrementAndGet()));
      // Only now is it certain that no chunk has further rows, so commits wait until here.
      shard.requireComplete();
      RunFiles files = new RunFiles(ports.store(), manifest.runId());
      for (int i = 0; i < chunks.size(); i++) {
        files.commit(workers.next());
      }
    }
  }
}
