package dev.fleetcast.engine.hierarchy;

import java.util.Arrays;

/**
 * Which aggregates each leaf is part of: the summing matrix, kept sparse. Levels may cross. Nodes
 * are numbered with the aggregates first, level by level from the total, and then the leaves.
 *
 * @param levelStarts the first node of each level, and then the first leaf
 * @param cells by leaf; the leaves of a cell have all their parents in common
 * @param parents by level and cell
 */
@SuppressWarnings("ArrayRecordComponent")
record Tree(int[] levelStarts, int[] cells, int[][] parents) {
  int levels() {
    return parents.length;
  }

  int aggregates() {
    return levelStarts[parents.length];
  }

  int leaves() {
    return cells.length;
  }

  int nodes() {
    return aggregates() + leaves();
  }

  int parent(int level, int leaf) {
    return parents[level][cells[leaf]];
  }

  /** For a leaf, the number of levels. */
  int levelOf(int node) {
    int found = Arrays.binarySearch(levelStarts, node);
    return found >= 0 ? found : -found - 2;
  }

  /** Each aggregate's sum of its leaves. */
  double[] sum(double[] byLeaf) {
    return sumCells(byCell(byLeaf));
  }

  double[] byCell(double[] byLeaf) {
    double[] sums = new double[parents[0].length];
    for (int leaf = 0; leaf < cells.length; leaf++) {
      sums[cells[leaf]] += byLeaf[leaf];
    }
    return sums;
  }

  double[] sumCells(double[] byCell) {
    double[] sums = new double[aggregates()];
    for (int[] level : parents) {
      for (int cell = 0; cell < level.length; cell++) {
        sums[level[cell]] += byCell[cell];
      }
    }
    return sums;
  }

  /** Each cell's sum of its parents: the transpose of {@link #sumCells}. */
  double[] spread(double[] byAggregate) {
    double[] sums = new double[parents[0].length];
    for (int[] level : parents) {
      for (int cell = 0; cell < level.length; cell++) {
        sums[cell] += byAggregate[level[cell]];
      }
    }
    return sums;
  }
}
