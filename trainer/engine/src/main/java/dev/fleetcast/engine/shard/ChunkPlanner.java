package dev.fleetcast.engine.shard;

import dev.fleetcast.engine.backtest.FoldPlan;
import dev.fleetcast.engine.config.RunConfig;
import dev.fleetcast.engine.source.IdRange;
import dev.fleetcast.engine.source.SeriesExtent;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Cuts the sorted ids into chunks of about equal work, whatever the number of workers. */
public final class ChunkPlanner {
  /** Enough for a few dozen threads or workers to share a middling panel. */
  private static final int PREFERRED_CHUNKS = 64;

  /** Below this many rows in and out, writing a chunk's files costs more than fitting it. */
  private static final long LEAST_WORK = 10_000;

  /** Bounds a thread's memory, and what a restart repeats. */
  private static final long MOST_WORK = 500_000;

  /** Rows with more values than this make smaller chunks, of the same memory. */
  private static final int USUAL_VALUES = 8;

  private ChunkPlanner() {}

  /** The forecasts and backtest forecasts that one series writes. */
  public static long outputRowsPerSeries(RunConfig config, @Nullable FoldPlan folds) {
    long backtests = folds == null ? 0 : (long) folds.folds() * folds.horizon();
    return (config.data().horizon() + backtests) * config.publishedModels().size();
  }

  /** Counts a series' work as its rows and the rows that it will write. */
  public static List<Chunk> plan(List<SeriesExtent> series, long outputRowsPerSeries) {
    return plan(series, outputRowsPerSeries, 1);
  }

  /** The same for rows of this many values. */
  public static List<Chunk> plan(List<SeriesExtent> series, long outputRowsPerSeries, int values) {
    long most = MOST_WORK * USUAL_VALUES / Math.max(USUAL_VALUES, values);
    long total = series.stream().mapToLong(each -> each.rows() + outputRowsPerSeries).sum();
    long size = Math.max(LEAST_WORK, Math.min(most, total / PREFERRED_CHUNKS));
    long wanted = Math.max(1, Math.round((double) total / size));
    List<Chunk> chunks = new ArrayList<>();
    long workLeft = total;
    long work = 0;
    long rows = 0;
    int from = 0;
    for (int i = 0; i < series.size(); i++) {
      rows += series.get(i).rows();
      work += series.get(i).rows() + outputRowsPerSeries;
      long share = Math.min(most, workLeft / Math.max(1, wanted - chunks.size()));
      if (work >= share || i == series.size() - 1) {
        IdRange ids = new IdRange(series.get(from).id(), series.get(i).id());
        chunks.add(new Chunk(chunks.size(), ids, i + 1 - from, rows));
        workLeft -= work;
        work = 0;
        rows = 0;
        from = i + 1;
      }
    }
    return chunks;
  }
}
