package dev.fleetcast.engine.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetcast.engine.backtest.FoldPlan;
import dev.fleetcast.engine.backtest.Folds;
import dev.fleetcast.engine.config.RunConfig;
import dev.fleetcast.engine.fit.Cell;
import dev.fleetcast.engine.fit.Outcome;
import dev.fleetcast.engine.grid.Gridded;
import dev.fleetcast.engine.metrics.Metric;
import dev.fleetcast.engine.registry.PartRows;
import dev.fleetcast.engine.registry.Table;
import dev.fleetcast.engine.shard.Chunk;
import dev.fleetcast.engine.store.Manifest;
import dev.fleetcast.engine.summary.Tally;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/** Collects one chunk's results, series by series, as table rows and a tally. */
final class ChunkResults implements AutoCloseable {
  private final PartRows predictions;
  private final PartRows backtests;
  private final PartRows statuses;
  private final MetadataRows metadata;
  private final Metric decisionMetric;
  private final Tally tally = new Tally();

  ChunkResults(Manifest manifest, Chunk chunk, String workerId, BufferAllocator allocator) {
    RunConfig config = manifest.config();
    FoldPlan plan = manifest.foldPlan();
    int cells = chunk.series() * config.models().size();
    predictions =
        new PartRows(Table.FORECAST_PREDICTIONS, allocator, cells * config.data().horizon());
    backtests =
        new PartRows(
            Table.BACKTEST_OOF,
            allocator,
            plan == null ? 0 : cells * plan.folds() * plan.horizon());
    statuses = new PartRows(Table.FORECAST_METADATA, allocator, cells);
    for (PartRows rows : tables()) {
      // The run's time, not the clock's, so that every attempt at a chunk writes the same rows.
      rows.constant("run_id", manifest.runId()).constant("created_at", manifest.createdAt());
    }
    predictions.constant("compute_engine", RunRecords.ENGINE);
    statuses.constant("compute_engine", RunRecords.ENGINE).constant("worker_id", workerId);
    metadata = new MetadataRows(statuses, manifest);
    decisionMetric = config.backtest().decisionMetric();
  }

  void addInactive(String id, Gridded.Inactive series) {
    metadata.addInactive(id.getBytes(UTF_8), series);
    tally.addInactive();
  }

  void addFailed(String id, Gridded.Failed series) {
    metadata.addFailed(id.getBytes(UTF_8), series);
    tally.addFailed(id, series);
  }

  void addFitted(String id, Gridded.Ready series, @Nullable Folds folds, List<Cell> cells) {
    byte[] utf8 = id.getBytes(UTF_8);
    for (Cell cell : cells) {
      metadata.addFitted(utf8, series, folds, cell);
      if (cell.outcome() instanceof Outcome.Forecasted forecast) {
        ForecastRows.addFuture(predictions, utf8, series, cell.model(), forecast);
      }
      for (Cell.Backtest backtest : cell.backtests()) {
        ForecastRows.addBacktest(backtests, utf8, series, cell.model(), backtest);
      }
    }
    tally.addFitted(id, series.repairs(), cells, decisionMetric);
  }

  List<PartRows> tables() {
    return List.of(statuses, predictions, backtests);
  }

  Tally tally() {
    return tally;
  }

  @Override
  public void close() {
    tables().forEach(PartRows::close);
  }
}
