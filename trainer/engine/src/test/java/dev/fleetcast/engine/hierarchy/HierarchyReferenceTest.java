package dev.fleetcast.engine.hierarchy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Against hierarchicalforecast, by verification/references/scripts/hierarchy.py. */
class HierarchyReferenceTest {
  /** The peer adds 2e-8 to its variances. */
  private static final double TOLERANCE = 1e-6;

  private static final Properties LINES = new Properties();
  private static final Tree TREE = Trees.of(12, leaf -> List.of(leaf / 4, leaf % 4));

  @BeforeAll
  static void read() throws IOException {
    try (InputStream text = Tree.class.getResourceAsStream("/references/hierarchy.txt")) {
      LINES.load(text);
    }
  }

  private static double[] values(String key) {
    return Arrays.stream(LINES.getProperty(key).split(" ")).mapToDouble(Double::valueOf).toArray();
  }

  private static double[][] rows(String key, int width) {
    double[] all = values(key);
    return IntStream.range(0, all.length / width)
        .mapToObj(row -> Arrays.copyOfRange(all, row * width, (row + 1) * width))
        .toArray(double[][]::new);
  }

  private static Projector projector(String method) {
    double[] ones = Trees.filled(TREE, 1);
    double[] leaves = Arrays.copyOf(ones, TREE.leaves());
    Weights weights =
        switch (method) {
          case "ols" -> Weights.diagonal(ones);
          case "wls_struct" -> Weights.diagonal(ArrayUtils.addAll(TREE.sum(leaves), leaves));
          case "wls_var" -> Weights.variances(rows("errors", 16), ones);
          default -> Weights.shrunk(rows("errors", 16), ones);
        };
    return new Projector(TREE, weights, Trees.allPresent(TREE));
  }

  @ParameterizedTest
  @ValueSource(strings = {"ols", "wls_struct", "wls_var", "mint_shrink"})
  void projections(String method) {
    assertThat(projector(method).leaves(values("base")))
        .containsExactly(values(method), within(TOLERANCE));
  }

  @Test
  void theBoundedOptimumIsNotJustClipped() {
    Projector projector = projector("mint_nonneg");
    double[] leaves =
        projector.leavesWithin(
            values("base"), Trees.filled(TREE, 0), Trees.filled(TREE, Double.MAX_VALUE));
    assertThat(clipped(leaves)).containsExactly(values("mint_nonneg"), within(TOLERANCE));
    assertThat(projector.isExact()).isTrue();
    double[] plain = clipped(values("mint_shrink"));
    assertThat(IntStream.range(0, 12))
        .anyMatch(i -> Math.abs(plain[i] - clipped(leaves)[i]) > 0.01);
  }

  private static double[] clipped(double[] values) {
    return Arrays.stream(values).map(value -> Math.max(0, value)).toArray();
  }

  @ParameterizedTest
  @CsvSource({"top_down, 0", "middle_out, 1"})
  void splits(String method, int level) {
    List<Leaf> leaves =
        Arrays.stream(rows("history", 10))
            .map(values -> new Leaf(-9, values, new int[0], new double[0][], true, false))
            .toList();
    NodeSum[] sums = new NodeSum[TREE.aggregates()];
    Arrays.setAll(sums, node -> new NodeSum(-9, 0, List.of()));
    IntStream.range(0, 12)
        .forEach(leaf -> sums[TREE.parent(level, leaf)].add(leaves.get(leaf), new boolean[0], 1));
    double[] shares = new double[12];
    Arrays.setAll(
        shares, leaf -> leaves.get(leaf).sharesOf(sums[TREE.parent(level, leaf)], new int[1])[0]);
    assertThat(new Shares(TREE, level, shares, Trees.allPresent(TREE)).leaves(values("base")))
        .containsExactly(values(method), within(TOLERANCE));
  }
}
