package dev.fleetcast.engine.grid;

import dev.fleetcast.engine.config.DataConfig.Duplicates;
import dev.fleetcast.engine.shard.SeriesRows;
import dev.fleetcast.engine.source.Projection;
import java.util.Arrays;
import java.util.Comparator;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** Makes one value of rows that share a time, with the same result for any row order. */
final class Repeats {
  private Repeats() {}

  /**
   * Sets {@code values} at each position that has a target.
   *
   * @param positions each row's place in {@code values}
   * @return a position where the rule cannot decide, or -1
   */
  static int merge(
      SeriesRows rows, int[] positions, Duplicates rule, int orderColumn, double[] values) {
    IntToDoubleFunction target = row -> rows.value(Projection.TARGET, row);
    int[] sorted =
        IntStream.range(0, rows.size())
            .filter(row -> !Double.isNaN(target.applyAsDouble(row)))
            .boxed()
            .sorted(
                Comparator.<Integer>comparingInt(row -> positions[row])
                    .thenComparingDouble(target::applyAsDouble))
            .mapToInt(Integer::intValue)
            .toArray();
    int from = 0;
    while (from < sorted.length) {
      int position = positions[sorted[from]];
      int to = from;
      double sum = 0;
      while (to < sorted.length && positions[sorted[to]] == position) {
        sum += target.applyAsDouble(sorted[to++]);
      }
      values[position] =
          switch (rule) {
            case SUM, FAIL -> sum;
            case MEAN -> sum / (to - from);
            case LAST -> latest(rows, Arrays.copyOfRange(sorted, from, to), orderColumn);
          };
      if (Double.isNaN(values[position])) {
        return position;
      }
      from = to;
    }
    return -1;
  }

  /** The target of the row with the largest order, or NaN if rows that could be last disagree. */
  private static double latest(SeriesRows rows, int[] candidates, int orderColumn) {
    // An empty order makes the maximum NaN, which leaves every row in the running.
    double last =
        Arrays.stream(candidates)
            .mapToDouble(row -> rows.value(orderColumn, row))
            .max()
            .orElseThrow();
    double[] targets =
        Arrays.stream(candidates)
            .filter(row -> Double.isNaN(last) || rows.value(orderColumn, row) == last)
            .mapToDouble(row -> rows.value(Projection.TARGET, row))
            .toArray();
    return targets[0] == targets[targets.length - 1] ? targets[0] : Double.NaN;
  }
}
