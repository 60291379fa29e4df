package dev.fleetcast.engine.run;

import dev.fleetcast.engine.InputException;
import dev.fleetcast.engine.RunException;
import dev.fleetcast.engine.Text;
import dev.fleetcast.engine.Workers;
import dev.fleetcast.engine.registry.Registry;
import dev.fleetcast.engine.registry.Table;
import dev.fleetcast.engine.shard.Chunk;
import dev.fleetcast.engine.store.ChunkMarker;
import dev.fleetcast.engine.store.Manifest;
import dev.fleetcast.engine.store.Part;
import dev.fleetcast.engine.store.PublishPlan;
import dev.fleetcast.engine.store.RunFiles;
import dev.fleetcast.engine.summary.Tally;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The last step: merges the chunks, loads the registry, and only then marks the run published. */
public final class Publish {
  /** A large run has thousands of markers, each a round trip to a bucket. */
  private static final int MARKER_READERS = 16;

  private final Ports ports;

  public Publish(Ports ports) {
    this.ports = ports;
  }

  /** Publishes the run, or finishes or repeats an earlier attempt with the same result. */
  public Published run(Manifest manifest) {
    requireAllChunks(manifest);
    RunFiles files = new RunFiles(ports.store(), manifest.runId());
    List<ChunkMarker> markers = readMarkers(files, manifest.chunks());
    Tally tally = new Tally();
    markers.forEach(marker -> tally.add(marker.tally()));
    requireEnoughForecasts(manifest, tally);
    RunStatus status = tally.failed() == 0 ? RunStatus.COMPLETED : RunStatus.PARTIAL;
    PublishPlan plan =
        files.create(
            new PublishPlan(markers.stream().flatMap(marker -> marker.parts().stream()).toList()));
    for (Table table : Table.OF_PARTS) {
      load(manifest, table, plan.of(table));
    }
    Registry registry = ports.registry();
    registry.append(manifest.runId(), "statistical", RunRecords.job(manifest, markers, status));
    registry.append(manifest.runId(), "ranking", RunRecords.leaderboard(manifest, tally));
    registry.append(
        manifest.runId(), Registry.PUBLISHED, RunRecords.status(manifest, status, null));
    return new Published(manifest, status, tally, plan);
  }

  /** In chunk order, so that sums do not depend on which read came back first. */
  private static List<ChunkMarker> readMarkers(RunFiles files, List<Chunk> chunks) {
    try (Workers<ChunkMarker> readers = new Workers<>(MARKER_READERS)) {
      chunks.forEach(chunk -> readers.submit(() -> files.marker(chunk)));
      return Stream.generate(readers::next)
          .limit(chunks.size())
          .sorted(Comparator.comparingInt(ChunkMarker::chunk))
          .toList();
    }
  }

  private void requireAllChunks(Manifest manifest) {
    List<Chunk> missing = new RunFiles(ports.store(), manifest.runId()).pending(manifest.chunks());
    if (!missing.isEmpty()) {
      throw new RunException(
          Text.format(
              "Cannot publish run %s: %,d of its %s are not trained, starting at id %s. Run train"
                  + " for every rank, or once with no --rank, and publish again.",
              manifest.runId(),
              missing.size(),
              Text.count(manifest.chunks().size(), "chunk"),
              Text.quote(missing.get(0).ids().first())));
    }
  }

  private static void requireEnoughForecasts(Manifest manifest, Tally tally) {
    long active = tally.forecast() + tally.failed();
    double allowed = manifest.config().maxFailedShare();
    if (tally.forecast() == 0 && tally.failed() == 0) {
      throw new InputException(
          "Nothing was published: every series is inactive. Check data.end_col and data.inactive_after.");
    }
    if (tally.forecast() == 0 || (double) tally.failed() / active > allowed) {
      throw new InputException(
          Text.format(
              "Nothing was published: %,d of %,d series got no forecast, and max_failed_share is %s.%n%s",
              tally.failed(), active, allowed, String.join("\n", tally.describeFailures())));
    }
  }

  private void load(Manifest manifest, Table table, List<Part> parts) {
    long expected = parts.stream().mapToLong(Part::rows).sum();
    long loaded =
        parts.isEmpty() ? 0 : ports.registry().load(manifest.runId(), table, parts, ports.store());
    if (loaded != expected) {
      throw new RunException(
          Text.format(
              "Cannot publish run %s: %s should have %,d of its rows but has %,d. A part is damaged;"
                  + " run again under another run_name.",
              manifest.runId(), table.id(), expected, loaded));
    }
  }
}
