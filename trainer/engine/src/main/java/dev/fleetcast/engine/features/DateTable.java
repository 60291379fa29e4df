package dev.fleetcast.engine.features;

import dev.fleetcast.engine.calendar.Grid;
import dev.fleetcast.engine.calendar.Periods;
import dev.fleetcast.engine.calendar.Times;
import dev.fleetcast.models.Driver;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The values of some date features, worked out a block of periods at a time when first needed, and
 * shared by all series that have the same dates. Thread-safe.
 */
final class DateTable {
  private static final long YEAR = 366 * Times.DAY;
  private static final int MOST_BLOCK_PERIODS = 1_024;

  /** Bounds the memory when series have many phases, or span ages. */
  private static final long MOST_VALUES = 4_000_000;

  /** The anchor is a grid's last time up to the panel's first: its phase, and its period 0. */
  private record Block(long anchor, long index) {}

  private final List<DateFeature> features;
  private final Driver.Role role;
  private final Periods periods;
  private final long firstTime;
  private final int blockPeriods;
  private final Map<Block, double[][]> blocks = new ConcurrentHashMap<>();

  DateTable(List<DateFeature> features, Driver.Role role, Periods periods, long firstTime) {
    this.features = features;
    this.role = role;
    this.periods = periods;
    this.firstTime = firstTime;
    blockPeriods = (int) Math.min(MOST_BLOCK_PERIODS, YEAR / periods.frequency().typicalLength());
  }

  void addDrivers(Grid grid, Stretch fit, List<Driver> drivers) {
    if (features.isEmpty()) {
      return;
    }
    long zero = grid.floorIndex(firstTime);
    long anchor = grid.timeAt(zero);
    int length = fit.end() - fit.from();
    double[][] columns = new double[features.size()][length];
    for (int done = 0; done < length; ) {
      long period = fit.from() + done - zero;
      int skipped = Math.floorMod(period, blockPeriods);
      int count = Math.min(blockPeriods - skipped, length - done);
      long start = zero + period - skipped;
      double[][] block =
          blocks.computeIfAbsent(
              new Block(anchor, Math.floorDiv(period, blockPeriods)), key -> compute(grid, start));
      for (int i = 0; i < columns.length; i++) {
        System.arraycopy(block[i], skipped, columns[i], done, count);
      }
      done += count;
      if ((long) blocks.size() * blockPeriods * columns.length > MOST_VALUES) {
        blocks.clear();
      }
    }
    for (int i = 0; i < columns.length; i++) {
      DateFeature feature = features.get(i);
      drivers.add(
          new Driver(feature.name(), feature.source(), role, feature.levels(), 0, columns[i]));
    }
  }

  private double[][] compute(Grid grid, long start) {
    double[][] block = new double[features.size()][blockPeriods];
    for (int t = 0; t < blockPeriods; t++) {
      Periods.Period period = periods.at(grid.timeAt(start + t));
      for (int i = 0; i < block.length; i++) {
        block[i][t] = features.get(i).value().applyAsDouble(period);
      }
    }
    return block;
  }
}
