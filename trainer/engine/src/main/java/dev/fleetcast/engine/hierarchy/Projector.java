package dev.fleetcast.engine.hierarchy;

import dev.fleetcast.models.numeric.NormalEquations;
import dev.fleetcast.models.numeric.Sums;
import java.util.Arrays;

/**
 * Finds the coherent forecast that is nearest to a base forecast, in the metric of some {@link
 * Weights}, {@code W = D + U U'}. It solves for one multiplier an aggregate:
 *
 * <pre>(D_a + A D_b A' + V M^-1 V') multipliers = gaps</pre>
 *
 * <p>{@code A} sums the free leaves, {@code V = A U_b - U_a}, and {@code M = I + U_x' D_x^-1 U_x}
 * over the leaves {@code x} that are held at a limit. Only {@code M} is dense. The held leaves of
 * one step are the first guess for the next.
 */
final class Projector {
  private static final int MOST_ROUNDS = 50;

  /** How far past a limit, in standard deviations, changes a leaf's state. */
  private static final double SLACK = 1e-9;

  /** Sums that are certain but disagree would make the system singular. */
  private static final double LEAST_SHARE_OF_LEAVES = 1e-10;

  private final Tree tree;
  private final Weights weights;
  private final int aggregates;
  private final boolean[] present;
  private final double[] diagonal;
  private final double[][] v;
  private final double[][] m;

  /** By leaf: -1 at its floor, 1 at its cap, 0 if it is free. */
  private final byte[] held;

  private boolean exact = true;

  /** Takes, by node, whether it has a base forecast. */
  Projector(Tree tree, Weights weights, boolean[] present) {
    this.tree = tree;
    this.weights = weights;
    this.present = present;
    aggregates = tree.aggregates();
    held = new byte[tree.leaves()];
    diagonal = weights.diagonal().clone();
    double[] ofLeaves = tree.sum(freeVariances());
    v = new double[aggregates][weights.rank()];
    m = new double[weights.rank()][weights.rank()];
    for (int t = 0; t < m.length; t++) {
      m[t][t] = 1;
    }
    for (int node = 0; node < aggregates; node++) {
      diagonal[node] = Math.max(diagonal[node], LEAST_SHARE_OF_LEAVES * ofLeaves[node]);
      add(v[node], weights.factors()[node], present[node] ? -1 : 0);
    }
    for (int leaf = 0; leaf < held.length; leaf++) {
      if (present[aggregates + leaf]) {
        addToParents(leaf, 1);
      }
    }
  }

  /** Whether every answer so far is the optimum, and not only the best found within the limits. */
  boolean isExact() {
    return exact;
  }

  /** The leaves' forecasts, from all nodes' base forecasts. */
  double[] leaves(double[] base) {
    return solve(base, base, base);
  }

  /** The same between limits, which are by node. An inexact answer may lie outside them. */
  double[] leavesWithin(double[] base, double[] floors, double[] caps) {
    for (int leaf = 0; leaf < held.length; leaf++) {
      if (held[leaf] != 0 && Math.abs(limit(leaf, floors, caps)) == Double.MAX_VALUE) {
        hold(leaf, 0);
      }
    }
    for (int round = 1; ; round++) {
      double[] wanted = solve(base, floors, caps);
      boolean settled = true;
      for (int leaf = 0; leaf < held.length; leaf++) {
        int node = aggregates + leaf;
        int state = wanted[leaf] < floors[node] ? -1 : wanted[leaf] > caps[node] ? 1 : 0;
        double distance =
            Math.min(Math.abs(wanted[leaf] - floors[node]), Math.abs(wanted[leaf] - caps[node]));
        if (present[node] && state != held[leaf] && distance > SLACK * Math.sqrt(diagonal[node])) {
          hold(leaf, state);
          settled = false;
        }
      }
      if (settled || round == MOST_ROUNDS) {
        exact &= settled;
        return wanted;
      }
    }
  }

  private void hold(int leaf, int state) {
    int node = aggregates + leaf;
    int more = Math.abs(state) - Math.abs(held[leaf]);
    held[leaf] = (byte) state;
    addToParents(leaf, -more);
    Weights.addOuter(m, weights.factors()[node], more / diagonal[node]);
  }

  private double limit(int leaf, double[] floors, double[] caps) {
    return (held[leaf] < 0 ? floors : caps)[aggregates + leaf];
  }

  private void addToParents(int leaf, double times) {
    for (int level = 0; level < tree.levels(); level++) {
      int parent = tree.parent(level, leaf);
      add(v[parent], weights.factors()[aggregates + leaf], present[parent] ? times : 0);
    }
  }

  private double[] freeVariances() {
    double[] variances = new double[held.length];
    Arrays.setAll(
        variances,
        leaf -> present[aggregates + leaf] && held[leaf] == 0 ? diagonal[aggregates + leaf] : 0);
    return variances;
  }

  /** The optimum with the held leaves fixed. For those, it returns where they would go if freed. */
  private double[] solve(double[] base, double[] floors, double[] caps) {
    double[] leaves = new double[held.length];
    double[] pull = new double[m.length];
    for (int leaf = 0; leaf < held.length; leaf++) {
      int node = aggregates + leaf;
      if (held[leaf] != 0) {
        leaves[leaf] = limit(leaf, floors, caps);
        add(pull, weights.factors()[node], (leaves[leaf] - base[node]) / diagonal[node]);
      } else if (present[node]) {
        leaves[leaf] = base[node];
      }
    }
    double[][] factor = Arrays.stream(m).map(double[]::clone).toArray(double[][]::new);
    NormalEquations.factor(factor);
    double[] shift = NormalEquations.solveFactored(factor, pull);
    double[] gaps = tree.sum(leaves);
    Arrays.setAll(gaps, node -> present[node] ? base[node] - gaps[node] - dot(v[node], shift) : 0);
    double[] cellVariances = tree.byCell(freeVariances());
    double[] scales = tree.sumCells(cellVariances);
    Arrays.setAll(scales, node -> scales[node] + diagonal[node]);
    double[] multipliers = new double[aggregates];
    exact &=
        ConjugateGradients.solve(x -> times(x, cellVariances, factor), scales, gaps, multipliers);
    add(shift, commonErrors(multipliers, factor), 1);
    double[] push = tree.spread(multipliers);
    for (int leaf = 0; leaf < held.length; leaf++) {
      int node = aggregates + leaf;
      leaves[leaf] =
          base[node]
              + diagonal[node] * push[tree.cells()[leaf]]
              + dot(weights.factors()[node], shift);
    }
    return leaves;
  }

  private double[] times(double[] x, double[] cellVariances, double[][] factor) {
    double[] byCell = tree.spread(x);
    for (int cell = 0; cell < byCell.length; cell++) {
      byCell[cell] *= cellVariances[cell];
    }
    double[] product = tree.sumCells(byCell);
    double[] common = commonErrors(x, factor);
    for (int node = 0; node < aggregates; node++) {
      product[node] =
          present[node] ? product[node] + diagonal[node] * x[node] + dot(v[node], common) : 0;
    }
    return product;
  }

  /** {@code M^-1 V' x}. */
  private double[] commonErrors(double[] x, double[][] factor) {
    double[] sums = new double[m.length];
    for (int node = 0; node < aggregates; node++) {
      add(sums, v[node], x[node]);
    }
    return NormalEquations.solveFactored(factor, sums);
  }

  private static double dot(double[] row, double[] other) {
    return Sums.dot(row, other, Math.min(row.length, other.length));
  }

  private static void add(double[] sums, double[] row, double times) {
    for (int t = 0; t < row.length; t++) {
      sums[t] += times * row[t];
    }
  }
}
