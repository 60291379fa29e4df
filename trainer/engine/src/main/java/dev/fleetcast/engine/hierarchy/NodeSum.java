package dev.fleetcast.engine.hierarchy;

import dev.fleetcast.engine.calendar.Grid;
import dev.fleetcast.engine.grid.Gridded;
import dev.fleetcast.engine.grid.Gridder;
import dev.fleetcast.engine.source.CovariateFacts;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** One aggregate's history: its leaves' sum, and the mean of their covariates. */
final class NodeSum {
  /** A sum with a larger share of estimates is not scored. */
  private static final double MOST_ESTIMATED = 0.1;

  private final int start;
  private final double[] values;
  private final List<CovariateFacts> facts;
  private final double[][] covariates;
  private final int[][] counts;

  /** For each period that is scored, the sum of {@link #doubt}. */
  private final double[] doubts;

  private final boolean[] known;
  private boolean active;

  /**
   * Starts at zero.
   *
   * @param start its earliest leaf's, counted from the panel's end
   * @param scored how many of the last periods the backtest spans
   */
  NodeSum(int start, int scored, List<CovariateFacts> facts) {
    this.start = start;
    this.facts = facts;
    values = new double[1 - start];
    doubts = new double[Math.min(scored, values.length)];
    known = new boolean[doubts.length];
    covariates = new double[facts.size()][0];
    counts = new int[facts.size()][0];
  }

  /** What a value adds to a sum that is above zero if too much of the values is estimated. */
  static double doubt(double value, boolean estimated) {
    return Math.abs(value) * ((estimated ? 1 : 0) - MOST_ESTIMATED);
  }

  int periods() {
    return values.length;
  }

  double valueAt(int period) {
    return values[period - start];
  }

  /** Takes, by covariate, whether it is static. */
  void add(Leaf leaf, boolean[] statics, int horizon) {
    active |= leaf.active();
    int offset = leaf.start() - start;
    double[] own = leaf.values();
    for (int t = 0; t < own.length; t++) {
      values[offset + t] += own[t];
    }
    int first = values.length - doubts.length - offset;
    for (int t = Math.max(0, first); t < own.length; t++) {
      boolean estimated = Arrays.binarySearch(leaf.estimated(), t) >= 0;
      doubts[t - first] += doubt(own[t], estimated);
      known[t - first] |= !estimated;
    }
    for (int i = 0; i < leaf.covariates().length; i++) {
      if (counts[i].length == 0) {
        counts[i] = new int[statics[i] ? 1 : values.length + horizon];
        covariates[i] = new double[counts[i].length];
      }
      addCovariate(i, leaf.covariates()[i], statics[i] ? 0 : offset);
    }
  }

  /** Leaves that differ in a category give the empty one. Equal numbers keep their value. */
  private void addCovariate(int index, double[] own, int offset) {
    double[] means = covariates[index];
    boolean category = facts.get(index).isCategory();
    for (int t = 0; t < own.length; t++) {
      if (!Double.isNaN(own[t])) {
        int at = offset + t;
        int count = ++counts[index][at];
        boolean mixed = category && count > 1 && means[at] != own[t];
        means[at] = mixed ? 0 : means[at] + (own[t] - means[at]) / count;
      }
    }
  }

  /** The positions whose sums are too much of a guess to score. */
  int[] unsure() {
    return IntStream.range(0, doubts.length)
        .filter(t -> doubts[t] > 0 || !known[t])
        .map(t -> t + values.length - doubts.length)
        .toArray();
  }

  /** The series to fit. The grid has the panel's end at index 0. */
  Gridded series(Gridder gridder, Grid grid) {
    if (!active) {
      return new Gridded.Inactive("none of its series is active and has a history");
    }
    if (!Arrays.stream(values).allMatch(Double::isFinite)) {
      return new Gridded.Failed(
          Gridded.Fault.NOT_FINITE, "the sum of its series is infinite. Use a larger unit");
    }
    for (int i = 0; i < covariates.length; i++) {
      for (int t = 0; t < covariates[i].length; t++) {
        covariates[i][t] = counts[i][t] == 0 ? Double.NaN : covariates[i][t];
      }
    }
    return gridder.made(values, grid.from(start), covariates);
  }
}
