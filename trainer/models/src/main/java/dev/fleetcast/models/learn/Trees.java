package dev.fleetcast.models.learn;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.StringTokenizer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A sum of decision trees, whichever library grew them. Nodes are kept in preorder, so a split's
 * left child follows it.
 */
final class Trees implements Learner.Predictor {
  static final int LEAF = -1;

  final int[] roots;
  final int[] columns;
  final int[] rights;

  /** A leaf's value, or the largest number that goes left. */
  final double[] values;

  /** For a split on a category, the codes that go left. */
  final @Nullable BitSet[] codes;

  private Trees(Builder built) {
    roots = built.roots.stream().mapToInt(Integer::intValue).toArray();
    columns = Arrays.copyOf(built.columns, built.size);
    rights = Arrays.copyOf(built.rights, built.size);
    values = Arrays.copyOf(built.values, built.size);
    codes = Arrays.copyOf(built.codes, built.size);
  }

  static Trees read(List<String> lines) {
    Builder trees = new Builder();
    for (String line : lines) {
      String[] words = line.split(" ", -1);
      for (int i = 1; i < words.length; i++) {
        String word = words[i];
        int number = word.indexOf("<=");
        int category = word.indexOf(':');
        if (number > 0) {
          trees.split(
              Integer.parseInt(word, 0, number, 10), Float.parseFloat(word.substring(number + 2)));
        } else if (category > 0) {
          trees.split(Integer.parseInt(word, 0, category, 10), codes(word.substring(category + 1)));
        } else {
          trees.leaf(Float.parseFloat(word));
        }
      }
    }
    return trees.build();
  }

  /** Reads numbers with commas between them. */
  static BitSet codes(String list) {
    BitSet codes = new BitSet();
    new StringTokenizer(list, ",")
        .asIterator()
        .forEachRemaining(code -> codes.set(Integer.parseInt((String) code)));
    return codes;
  }

  @Override
  public double predict(float[] row) {
    double sum = 0;
    for (int node : roots) {
      while (columns[node] != LEAF) {
        float cell = row[columns[node]];
        BitSet left = codes[node];
        node =
            (left == null ? cell <= values[node] : left.get((int) cell)) ? node + 1 : rights[node];
      }
      sum += values[node];
    }
    return sum;
  }

  /** One past a tree's last node. */
  int end(int tree) {
    return tree + 1 < roots.length ? roots[tree + 1] : columns.length;
  }

  @Override
  public List<String> lines() {
    List<String> lines = new ArrayList<>();
    for (int tree = 0; tree < roots.length; tree++) {
      StringBuilder line = new StringBuilder("tree");
      for (int node = roots[tree]; node < end(tree); node++) {
        BitSet left = codes[node];
        line.append(' ');
        if (left != null) {
          line.append(columns[node])
              .append(':')
              .append(left.stream().mapToObj(Integer::toString).collect(Collectors.joining(",")));
        } else {
          line.append(columns[node] == LEAF ? "" : columns[node] + "<=")
              .append((float) values[node]);
        }
      }
      lines.add(line.toString());
    }
    return lines;
  }

  @Override
  public Map<String, Object> parameters() {
    return Map.of("trees", roots.length);
  }

  /** Takes the nodes of one tree after another, in preorder. */
  static final class Builder {
    private final List<Integer> roots = new ArrayList<>();

    /** The splits whose right child is yet to come. */
    private final Deque<Integer> open = new ArrayDeque<>();

    private int[] columns = new int[64];
    private int[] rights = new int[64];
    private double[] values = new double[64];
    private @Nullable BitSet[] codes = new BitSet[64];
    private int size;

    void leaf(float value) {
      add(LEAF, value, null);
    }

    void split(int column, float largestLeft) {
      add(column, largestLeft, null);
    }

    void split(int column, BitSet left) {
      add(column, 0, left);
    }

    Trees build() {
      return new Trees(this);
    }

    private void add(int column, float value, @Nullable BitSet left) {
      if (size == columns.length) {
        columns = Arrays.copyOf(columns, 2 * size);
        rights = Arrays.copyOf(rights, 2 * size);
        values = Arrays.copyOf(values, 2 * size);
        codes = Arrays.copyOf(codes, 2 * size);
      }
      if (open.isEmpty()) {
        roots.add(size);
      } else if (columns[size - 1] == LEAF) {
        rights[open.pop()] = size;
      }
      if (column != LEAF) {
        open.push(size);
      }
      columns[size] = column;
      values[size] = value;
      codes[size++] = left;
    }
  }
}
