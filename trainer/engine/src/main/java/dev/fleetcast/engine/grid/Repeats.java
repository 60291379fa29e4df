package dev.fleetcast.engine.grid;

import dev.fleetcast.engine.config.DataConfig.Duplicates;
import java.util.Arrays;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Makes one value of rows that share a time, with the same result for any row order. */
final class Repeats {
  private final Duplicates rule;
  private final double @Nullable [] order;

  /** A period in the high half and a row in the low, in ascending order. */
  private final long[] rows;

  /**
   * @param positions each row's period
   * @param order for the rule LAST, each row's value of the column that decides
   */
  Repeats(int[] positions, Duplicates rule, double @Nullable [] order) {
    this.rule = rule;
    this.order = order;
    rows = new long[positions.length];
    Arrays.setAll(rows, row -> ((long) positions[row] << Integer.SIZE) | row);
    Arrays.sort(rows);
  }

  /** Sets each period that has a target, and returns one where the rule cannot decide, or -1. */
  int mergeTargets(double[] byRow, double[] byPeriod) {
    return merge(
        byRow,
        switch (rule) {
          case SUM, FAIL -> Repeats::sum;
          case MEAN -> Repeats::mean;
          case LAST -> sorted -> sorted[0] == largest(sorted) ? sorted[0] : Double.NaN;
        },
        byPeriod);
  }

  /** Under LAST the last row's value wins, and the largest of several; else the blend decides. */
  void mergeCovariate(double[] byRow, ToDoubleFunction<double[]> blend, double[] byPeriod) {
    merge(byRow, rule == Duplicates.LAST ? Repeats::largest : blend, byPeriod);
  }

  private int merge(double[] byRow, ToDoubleFunction<double[]> blend, double[] byPeriod) {
    int undecided = -1;
    for (int from = 0, to = 0; from < rows.length; from = to) {
      int period = (int) (rows[from] >> Integer.SIZE);
      while (to < rows.length && rows[to] >> Integer.SIZE == period) {
        to++;
      }
      double[] candidates = candidates(byRow, from, to);
      if (candidates.length > 0) {
        byPeriod[period] = blend.applyAsDouble(candidates);
        undecided = undecided < 0 && Double.isNaN(byPeriod[period]) ? period : undecided;
      }
    }
    return undecided;
  }

  /** The values of one period's rows, sorted; under LAST, of those that could be its last. */
  private double[] candidates(double[] byRow, int from, int to) {
    double last = Double.NEGATIVE_INFINITY;
    for (int i = from; order != null && i < to; i++) {
      // An empty order makes the maximum NaN, which leaves every row in the running.
      last = Double.isNaN(byRow[(int) rows[i]]) ? last : Math.max(last, order[(int) rows[i]]);
    }
    double[] values = new double[to - from];
    int count = 0;
    for (int i = from; i < to; i++) {
      int row = (int) rows[i];
      if (!Double.isNaN(byRow[row])
          && (order == null || Double.isNaN(last) || order[row] == last)) {
        values[count++] = byRow[row];
      }
    }
    Arrays.sort(values, 0, count);
    return count == values.length ? values : Arrays.copyOf(values, count);
  }

  private static double sum(double[] sorted) {
    double sum = 0;
    for (double value : sorted) {
      sum += value;
    }
    return sum;
  }

  static double mean(double[] sorted) {
    return sum(sorted) / sorted.length;
  }

  static double largest(double[] sorted) {
    return sorted[sorted.length - 1];
  }

  /** The first code other than that of the empty text, if there is one. */
  static double firstLevel(double[] sorted) {
    return Arrays.stream(sorted).filter(code -> code > 0).findFirst().orElse(0);
  }
}
