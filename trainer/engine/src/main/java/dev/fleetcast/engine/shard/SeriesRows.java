package dev.fleetcast.engine.shard;

import dev.fleetcast.engine.source.Projection;

/** One series' rows as they were read: in any order, with repeats and gaps. */
public final class SeriesRows {
  private final String id;
  final long[] times;
  final double[][] values;

  SeriesRows(String id, int rows, int valueColumns) {
    this(id, new long[rows], new double[valueColumns][rows]);
  }

  /** Keeps the arrays; {@code values} has one for each value column of the projection. */
  public SeriesRows(String id, long[] times, double[]... values) {
    this.id = id;
    this.times = times;
    this.values = values;
  }

  public String id() {
    return id;
  }

  public void hideTargetsAfter(long time) {
    for (int row = 0; row < times.length; row++) {
      if (times[row] > time) {
        values[Projection.TARGET][row] = Double.NaN;
      }
    }
  }

  public int size() {
    return times.length;
  }

  public long time(int row) {
    return times[row];
  }

  /** NaN where the source has no value. */
  public double value(int column, int row) {
    return values[column][row];
  }
}
