package dev.fleetcast.engine.hierarchy;

import java.util.Arrays;

/** Splits the forecasts of one level's nodes among their leaves. */
final class Shares {
  private final Tree tree;
  private final int level;

  /** By leaf; NaN for one that keeps its own forecast. */
  private final double[] shares;

  /**
   * Scales the shares to the leaves that have a forecast. Those that never had any share equally.
   *
   * @param past by leaf, its mean share of its parent; NaN if it has no history
   * @param present by node, whether it has a base forecast
   */
  Shares(Tree tree, int level, double[] past, boolean[] present) {
    this.tree = tree;
    this.level = level;
    double[] counted = new double[past.length];
    double[] known = new double[past.length];
    for (int leaf = 0; leaf < past.length; leaf++) {
      if (present[tree.aggregates() + leaf] && !Double.isNaN(past[leaf])) {
        counted[leaf] = 1;
        known[leaf] = past[leaf];
      }
    }
    double[] counts = tree.sum(counted);
    double[] sums = tree.sum(known);
    shares = new double[past.length];
    for (int leaf = 0; leaf < past.length; leaf++) {
      int parent = tree.parent(level, leaf);
      double share = sums[parent] > 0 ? past[leaf] / sums[parent] : 1 / counts[parent];
      shares[leaf] = counted[leaf] > 0 && present[parent] ? share : Double.NaN;
    }
  }

  /** The leaves' forecasts, from all nodes' base forecasts. */
  double[] leaves(double[] base) {
    double[] leaves = new double[shares.length];
    Arrays.setAll(
        leaves,
        leaf ->
            Double.isNaN(shares[leaf])
                ? base[tree.aggregates() + leaf]
                : shares[leaf] * base[tree.parent(level, leaf)]);
    return leaves;
  }
}
