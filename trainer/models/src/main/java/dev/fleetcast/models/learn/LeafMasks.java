package dev.fleetcast.models.learn;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Predicts as its {@link Trees} do, several times faster, for a model that serves a whole fleet.
 * After Lucchese and others' QuickScorer (2015): a split that a row fails rules out the leaves on
 * its left, and the first leaf that is left is the row's. What each stretch of an input rules out
 * is tabled for all trees, so a row costs one vector AND for each input, and no guessed branch.
 */
final class LeafMasks implements Learner.Predictor {
  /** 64 MB. */
  private static final long MOST_MASKS = 1 << 23;

  private final Trees trees;

  /** By column, its splits' thresholds in order; null for a category. */
  private final double[] @Nullable [] thresholds;

  /** By column, stretch (or code) and tree, the leaves that stay. */
  private final long[][][] masks;

  private final int[] firstLeaves;
  private final double[] leaves;

  private LeafMasks(Trees trees, double[] @Nullable [] thresholds, int[] stretches) {
    this.trees = trees;
    this.thresholds = thresholds;
    masks = new long[stretches.length][][];
    for (int c = 0; c < masks.length; c++) {
      masks[c] = new long[stretches[c]][trees.roots.length];
      Arrays.stream(masks[c]).forEach(stretch -> Arrays.fill(stretch, -1L));
    }
    int[] leavesBefore = new int[trees.columns.length + 1];
    for (int node = 0; node < trees.columns.length; node++) {
      leavesBefore[node + 1] = leavesBefore[node] + (trees.columns[node] == Trees.LEAF ? 1 : 0);
    }
    firstLeaves = Arrays.stream(trees.roots).map(root -> leavesBefore[root]).toArray();
    leaves =
        IntStream.range(0, trees.columns.length)
            .filter(node -> trees.columns[node] == Trees.LEAF)
            .mapToDouble(node -> trees.values[node])
            .toArray();
    for (int tree = 0; tree < firstLeaves.length; tree++) {
      for (int node = trees.roots[tree]; node < trees.end(tree); node++) {
        if (trees.columns[node] != Trees.LEAF) {
          long left = (1L << (leavesBefore[trees.rights[node]] - leavesBefore[node])) - 1;
          ruleOut(tree, node, left << (leavesBefore[node] - firstLeaves[tree]));
        }
      }
    }
  }

  /** The trees themselves, if one has too many leaves or the tables would be too large. */
  static Learner.Predictor of(Trees trees, int width) {
    double[] @Nullable [] thresholds = new double[width][];
    int[] stretches = new int[width];
    for (int c = 0; c < width; c++) {
      int column = c;
      int[] nodes =
          IntStream.range(0, trees.columns.length)
              .filter(node -> trees.columns[node] == column)
              .toArray();
      if (nodes.length > 0 && trees.codes[nodes[0]] != null) {
        // The last stretch is for the codes that no split names.
        stretches[c] =
            1
                + Arrays.stream(nodes)
                    .map(node -> Objects.requireNonNull(trees.codes[node]).length())
                    .max()
                    .orElseThrow();
      } else if (nodes.length > 0) {
        // Adding 0 makes -0 the same as 0, as it is to a split.
        double[] own =
            Arrays.stream(nodes)
                .mapToDouble(node -> trees.values[node] + 0.0)
                .distinct()
                .sorted()
                .toArray();
        thresholds[c] = own;
        stretches[c] = own.length + 1;
      }
    }
    boolean small =
        IntStream.range(0, trees.roots.length)
            .allMatch(tree -> trees.end(tree) - trees.roots[tree] < 2 * Long.SIZE);
    return small && Arrays.stream(stretches).asLongStream().sum() * trees.roots.length <= MOST_MASKS
        ? new LeafMasks(trees, thresholds, stretches)
        : trees;
  }

  @Override
  public double predict(float[] row) {
    long[] staying = new long[firstLeaves.length];
    Arrays.fill(staying, -1L);
    for (int c = 0; c < masks.length; c++) {
      if (masks[c].length > 0) {
        and(staying, masks[c][stretch(c, row[c])]);
      }
    }
    double sum = 0;
    for (int tree = 0; tree < staying.length; tree++) {
      sum += leaves[firstLeaves[tree] + Long.numberOfTrailingZeros(staying[tree])];
    }
    return sum;
  }

  @Override
  public List<String> lines() {
    return trees.lines();
  }

  @Override
  public Map<String, Object> parameters() {
    return trees.parameters();
  }

  private static void and(long[] into, long[] mask) {
    for (int i = 0; i < into.length; i++) {
      into[i] &= mask[i];
    }
  }

  /** The number of thresholds below a cell. */
  private int stretch(int column, double cell) {
    double[] own = thresholds[column];
    if (own == null) {
      return Math.min((int) cell, masks[column].length - 1);
    }
    int found = Arrays.binarySearch(own, cell + 0.0);
    return found < 0 ? ~found : found;
  }

  private void ruleOut(int tree, int node, long left) {
    int column = trees.columns[node];
    BitSet codes = trees.codes[node];
    for (int s = codes == null ? stretch(column, trees.values[node]) + 1 : 0;
        s < masks[column].length;
        s++) {
      if (codes == null || !codes.get(s)) {
        masks[column][s][tree] &= ~left;
      }
    }
  }
}
