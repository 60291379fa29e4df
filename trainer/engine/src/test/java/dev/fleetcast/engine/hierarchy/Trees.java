package dev.fleetcast.engine.hierarchy;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Hierarchies for tests. */
final class Trees {
  private Trees() {}

  /** A level for each of the numbers that a leaf has. */
  static Tree of(int leaves, IntFunction<List<Integer>> groups) {
    List<String> columns =
        IntStream.range(0, groups.apply(0).size()).mapToObj(column -> "c" + column).toList();
    return Grouping.of(
            columns.stream().map(List::of).toList(),
            columns,
            IntStream.range(0, leaves)
                .mapToObj(leaf -> groups.apply(leaf).stream().map(String::valueOf).toList())
                .toList(),
            Set.of())
        .tree();
  }

  static double[] filled(Tree tree, double value) {
    double[] values = new double[tree.nodes()];
    Arrays.fill(values, value);
    return values;
  }

  static boolean[] allPresent(Tree tree) {
    boolean[] present = new boolean[tree.nodes()];
    Arrays.fill(present, true);
    return present;
  }
}
