package dev.fleetcast.engine.run;

import dev.fleetcast.engine.InputException;
import dev.fleetcast.engine.Text;
import dev.fleetcast.engine.backtest.FoldPlan;
import dev.fleetcast.engine.calendar.Times;
import dev.fleetcast.engine.config.DataConfig;
import dev.fleetcast.engine.config.RunConfig;
import dev.fleetcast.engine.grid.Profile;
import dev.fleetcast.engine.shard.Chunk;
import dev.fleetcast.engine.shard.ChunkPlanner;
import dev.fleetcast.engine.source.PanelScan;
import dev.fleetcast.engine.source.SeriesExtent;
import dev.fleetcast.engine.source.Snapshot;
import dev.fleetcast.engine.store.Manifest;
import dev.fleetcast.engine.store.RunFiles;
import java.util.List;
import java.util.Optional;

/** The first step: pins the source, scans it once, and writes the manifest unless it exists. */
public final class Prepare {
  private final Ports ports;
  private final Progress progress;

  public Prepare(Ports ports, Progress progress) {
    this.ports = ports;
    this.progress = progress;
  }

  /** The run's manifest, made now if no process has made it. */
  public Manifest ensure(RunRequest request) {
    Manifest manifest = byKey(request).orElseGet(() -> create(request));
    ports
        .registry()
        .append(manifest.runId(), "running", RunRecords.status(manifest, RunStatus.RUNNING, null));
    return manifest;
  }

  /** The manifest of a run that was prepared before. */
  public Manifest find(RunRequest request) {
    Optional<Manifest> found =
        request.runKey() != null
            ? byKey(request)
            : new RunFiles(ports.store(), request.runId(ports.source().pin())).manifest();
    return found.orElseThrow(
        () ->
            new InputException(
                Text.format(
                    "%s has no prepared run %s. Run prepare and train first, with the same options.",
                    ports.store().location(),
                    request.runKey() != null
                        ? "with the key " + request.runKey()
                        : "for this config and this state of the source")));
  }

  private Optional<Manifest> byKey(RunRequest request) {
    return Optional.ofNullable(request.runKey())
        .flatMap(key -> RunFiles.find(ports.store(), key))
        .map(manifest -> checked(manifest, request));
  }

  private Manifest checked(Manifest manifest, RunRequest request) {
    if (!manifest.build().equals(request.build())) {
      throw new InputException(
          Text.format(
              "Run %s was prepared by build %s, but this is build %s. Use that build, or a new --run-key.",
              manifest.runId(), manifest.build(), request.build()));
    }
    if (!manifest.runId().equals(request.runId(manifest.snapshot()))) {
      throw new InputException(
          Text.format(
              "The run key %s belongs to run %s, which has another config. Give that run's"
                  + " options or none, or use a new --run-key.",
              request.runKey(), manifest.runId()));
    }
    ports.source().verify(manifest.snapshot());
    return manifest;
  }

  private Manifest create(RunRequest request) {
    Snapshot snapshot = ports.source().pin();
    RunFiles files = new RunFiles(ports.store(), request.runId(snapshot));
    Manifest manifest = files.manifest().orElseGet(() -> files.create(plan(request, snapshot)));
    if (request.runKey() == null
        || RunFiles.bind(ports.store(), request.runKey(), manifest.runId())
            .equals(manifest.runId())) {
      return manifest;
    }
    return find(request);
  }

  private Manifest plan(RunRequest request, Snapshot snapshot) {
    long createdAt = Times.now();
    RunConfig config = request.config();
    DataConfig data = config.data();
    progress.note("Scanning " + Text.printable(data.sourceTable()));
    PanelScan scan = ports.source().scan(snapshot, data.seriesLimit());
    Profile profile = Profile.of(scan, data);
    FoldPlan folds = null;
    long outputRows = data.horizon();
    if (config.backtest().enabled()) {
      folds =
          FoldPlan.of(
              config.backtest(), data.horizon(), profile.seasonLength(), profile.typicalLength());
      outputRows += (long) folds.folds() * folds.horizon();
      for (SeriesExtent series : scan.series()) {
        if (series.targets() != null) {
          folds.checkLength(series.id(), series.targets().periods(profile.frequency()));
        }
      }
    }
    List<Chunk> chunks = ChunkPlanner.plan(scan.series(), outputRows * config.models().size());
    return new Manifest(
        Manifest.FORMAT_VERSION,
        request.build(),
        request.runId(snapshot),
        config,
        request.trial(),
        snapshot,
        createdAt,
        profile,
        folds,
        chunks);
  }
}
