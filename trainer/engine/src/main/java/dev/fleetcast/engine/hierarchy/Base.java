package dev.fleetcast.engine.hierarchy;

import dev.fleetcast.engine.hierarchy.Sheets.Kind;
import java.util.Arrays;
import java.util.function.IntToDoubleFunction;

/**
 * One model's base forecasts of one window, made to be about the same leaves. A leaf that has
 * ended, or is too short for a fold, has no forecast, although its aggregates' histories hold it.
 * So each aggregate's forecast, actuals and limits are cut down to the leaves that have one.
 */
final class Base {
  final Tree tree;
  final Slot slot;

  /** By node and step. */
  final double[][] points;

  final double[][] floors;
  final double[][] caps;

  /** By node. */
  final boolean[] present;

  final double[] variances;

  /** By aggregate, its leaves that have a forecast. */
  final double[] counts;

  private final Sheets sheets;
  private final String model;
  private final int aggregates;

  /** Also stores what later windows and the published rows need. */
  Base(Outline outline, Sheets sheets, String model, Slot slot) {
    this.sheets = sheets;
    this.model = model;
    this.slot = slot;
    tree = outline.tree();
    aggregates = tree.aggregates();
    points = sheets.read(slot.key(Kind.POINTS, model));
    floors = sheets.read(slot.key(Kind.FLOORS));
    caps = sheets.read(slot.key(Kind.CAPS));
    variances = column(sheets.read(slot.key(Kind.VARIANCES, model)), 0);
    present = new boolean[tree.nodes()];
    for (int node = 0; node < present.length; node++) {
      present[node] = !Double.isNaN(points[node][0]);
    }
    counts = sum(node -> 1);
    cutDown(outline.sizes()[slot.index()]);
    sheets.write(slot.key(Kind.FLOORS, model), 0, sums(floors));
    sheets.write(slot.key(Kind.CAPS, model), 0, sums(caps));
    if (!slot.isFuture()) {
      storeErrors();
    }
  }

  static double[] column(double[][] rows, int step) {
    double[] column = new double[rows.length];
    Arrays.setAll(column, node -> rows[node][step]);
    return column;
  }

  /** By aggregate, the sum over its leaves that have a forecast. */
  double[] sum(IntToDoubleFunction byNode) {
    double[] byLeaf = new double[tree.leaves()];
    Arrays.setAll(
        byLeaf, leaf -> present[aggregates + leaf] ? byNode.applyAsDouble(aggregates + leaf) : 0);
    return tree.sum(byLeaf);
  }

  /** The same by step, and NaN for an aggregate with no such leaf. */
  double[][] sums(double[][] byNode) {
    double[][] sums = new double[aggregates][slot.steps()];
    for (int node = 0; node < aggregates; node++) {
      Arrays.fill(sums[node], counts[node] > 0 ? 0 : Double.NaN);
    }
    for (int leaf = 0; leaf < tree.leaves(); leaf++) {
      double[] own = byNode[aggregates + leaf];
      for (int level = 0; present[aggregates + leaf] && level < tree.levels(); level++) {
        double[] sum = sums[tree.parent(level, leaf)];
        for (int step = 0; step < sum.length; step++) {
          sum[step] += own[step];
        }
      }
    }
    return sums;
  }

  private void cutDown(double[] sizes) {
    double[] all = tree.sum(sizes);
    double[] covered = sum(node -> sizes[node - aggregates]);
    double[] ofLeaves = sum(node -> variances[node]);
    double[][] shares = new double[aggregates][1];
    double[][] own = new double[aggregates][1];
    for (int node = 0; node < aggregates; node++) {
      double share = all[node] > 0 ? covered[node] / all[node] : 1;
      present[node] &= counts[node] > 0 && share > 0;
      for (int step = 0; step < slot.steps(); step++) {
        points[node][step] = present[node] ? share * points[node][step] : Double.NaN;
      }
      variances[node] = present[node] ? share * share * variances[node] : ofLeaves[node];
      shares[node][0] = present[node] ? share : Double.NaN;
      own[node][0] = variances[node];
    }
    sheets.write(slot.key(Kind.COVERED, model), 0, shares);
    sheets.write(slot.key(Kind.VARIANCES, model), 0, own);
  }

  private void storeErrors() {
    double[][] errors = sheets.read(slot.key(Kind.ACTUALS));
    double[][] actuals = coveredActuals(errors);
    sheets.write(slot.key(Kind.ACTUALS, model), 0, actuals);
    System.arraycopy(actuals, 0, errors, 0, aggregates);
    for (int node = 0; node < errors.length; node++) {
      for (int step = 0; step < slot.steps(); step++) {
        errors[node][step] -= points[node][step];
      }
    }
    sheets.write(slot.key(Kind.ERRORS, model), 0, errors);
  }

  /** An aggregate that lacks no leaf keeps its own actuals. */
  private double[][] coveredActuals(double[][] actuals) {
    double[][] values = sheets.read(slot.key(Kind.STAND_INS));
    double[][] doubts = new double[values.length][slot.steps()];
    for (int node = aggregates; node < values.length; node++) {
      for (int step = 0; step < slot.steps(); step++) {
        boolean unknown = Double.isNaN(actuals[node][step]);
        values[node][step] = unknown ? values[node][step] : actuals[node][step];
        doubts[node][step] = NodeSum.doubt(values[node][step], unknown);
      }
    }
    double[][] sums = sums(values);
    double[][] doubted = sums(doubts);
    double[] ones = new double[tree.leaves()];
    Arrays.fill(ones, 1);
    double[] leaves = tree.sum(ones);
    for (int node = 0; node < aggregates; node++) {
      for (int step = 0; step < slot.steps(); step++) {
        double sum = doubted[node][step] > 0 ? Double.NaN : sums[node][step];
        sums[node][step] = counts[node] == leaves[node] ? actuals[node][step] : sum;
      }
    }
    return sums;
  }
}
