package dev.fleetcast.models.learn;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Reads the trees out of LightGBM's text format. */
final class LightGbmText {
  private static final int CATEGORICAL = 1;

  private final Map<String, String[]> fields = new HashMap<>();
  private final Trees.Builder trees;
  private final double weight;

  private LightGbmText(String block, Trees.Builder trees, double weight) {
    this.trees = trees;
    this.weight = weight;
    block
        .lines()
        .filter(line -> line.contains("="))
        .forEach(
            line -> {
              int sign = line.indexOf('=');
              fields.put(line.substring(0, sign), line.substring(sign + 1).split(" ", -1));
            });
  }

  static Trees parse(String model) {
    String[] blocks = model.substring(0, model.indexOf("end of trees")).split("\nTree=", -1);
    double weight = blocks[0].contains("\naverage_output") ? 1.0 / (blocks.length - 1) : 1;
    Trees.Builder trees = new Trees.Builder();
    for (int i = 1; i < blocks.length; i++) {
      LightGbmText tree = new LightGbmText(blocks[i], trees, weight);
      tree.add(tree.whole("num_leaves", 0) == 1 ? ~0 : 0);
    }
    return trees.build();
  }

  /** A negative node is the complement of a leaf's number. */
  private void add(int node) {
    if (node < 0) {
      trees.leaf((float) (weight * Double.parseDouble(field("leaf_value", ~node))));
      return;
    }
    int column = whole("split_feature", node);
    double threshold = Double.parseDouble(field("threshold", node));
    if ((whole("decision_type", node) & CATEGORICAL) != 0) {
      trees.split(column, codes((int) threshold));
    } else {
      float nearest = (float) threshold;
      trees.split(column, nearest > threshold ? Math.nextDown(nearest) : nearest);
    }
    add(whole("left_child", node));
    add(whole("right_child", node));
  }

  private BitSet codes(int split) {
    int first = whole("cat_boundaries", split);
    long[] words = new long[(whole("cat_boundaries", split + 1) - first + 1) / 2];
    for (int i = 0; first + i < whole("cat_boundaries", split + 1); i++) {
      words[i / 2] |= Long.parseLong(field("cat_threshold", first + i)) << (i % 2 * Integer.SIZE);
    }
    return BitSet.valueOf(words);
  }

  private int whole(String name, int index) {
    return Integer.parseInt(field(name, index));
  }

  private String field(String name, int index) {
    return Objects.requireNonNull(fields.get(name), name)[index];
  }
}
