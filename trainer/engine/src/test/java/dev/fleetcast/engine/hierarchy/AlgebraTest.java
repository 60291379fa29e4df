package dev.fleetcast.engine.hierarchy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.Test;

class AlgebraTest {
  private final SplittableRandom random = new SplittableRandom(19);

  private static double[] withSums(Tree tree, double[] leaves) {
    return ArrayUtils.addAll(tree.sum(leaves), leaves);
  }

  /** A dense matrix of the leaves would take 320 GB, and one of the aggregates 3 GB. */
  @Test
  void aHierarchyTooLargeForDenseMatrices() {
    Tree tree = Trees.of(200_000, leaf -> List.of(leaf / 20_000, leaf / 400, leaf / 10));
    double[][] errors = new double[tree.nodes()][Weights.LEAST_ERRORS];
    for (int t = 0; t < Weights.LEAST_ERRORS; t++) {
      double common = random.nextDouble(-1, 1);
      double[] all =
          withSums(tree, random.doubles(tree.leaves(), common - 1, common + 1).toArray());
      for (int node = 0; node < all.length; node++) {
        errors[node][t] = all[node] + random.nextDouble(-0.5, 0.5);
      }
    }
    Weights weights = Weights.shrunk(errors, Trees.filled(tree, 1));
    assertThat(weights.rank()).isEqualTo(Weights.LEAST_ERRORS);
    Projector projector = new Projector(tree, weights, Trees.allPresent(tree));

    // The optimum is a coherent point whose distance from the base is W times a constraint.
    double[] optimum = random.doubles(tree.leaves(), -0.5, 2).toArray();
    double[] multipliers = random.doubles(tree.aggregates(), -1e-3, 1e-3).toArray();
    double[] pushes = tree.spread(multipliers);
    double[] constraint =
        ArrayUtils.addAll(
            multipliers, Arrays.stream(tree.cells()).mapToDouble(cell -> -pushes[cell]).toArray());
    double[] common = new double[weights.rank()];
    for (int node = 0; node < constraint.length; node++) {
      for (int t = 0; t < common.length; t++) {
        common[t] += weights.factors()[node][t] * constraint[node];
      }
    }
    double[] base = withSums(tree, optimum);
    for (int node = 0; node < base.length; node++) {
      base[node] += weights.diagonal()[node] * constraint[node];
      for (int t = 0; t < common.length; t++) {
        base[node] += weights.factors()[node][t] * common[t];
      }
    }
    double[] found = projector.leaves(base);
    assertThat(
            IntStream.range(0, found.length)
                .mapToDouble(i -> Math.abs(found[i] - optimum[i]))
                .max()
                .orElseThrow())
        .isLessThan(1e-6);

    projector.leavesWithin(base, Trees.filled(tree, 0), Trees.filled(tree, Double.MAX_VALUE));
    assertThat(projector.isExact()).isTrue();
  }

  @Test
  void aNodeWithNoForecastTakesNoPart() {
    Tree tree = Trees.of(3, leaf -> List.of(0));
    boolean[] present = {false, true, true, true, false};
    double[] leaves =
        new Projector(tree, Weights.diagonal(Trees.filled(tree, 1)), present)
            .leaves(new double[] {Double.NaN, 9, 1, 2, Double.NaN});
    assertThat(Arrays.copyOf(leaves, 2)).containsExactly(new double[] {3, 4}, within(1e-12));
  }

  @Test
  void aConstantErrorEarnsNoTrust() {
    double[][] errors = {{5, 5, 5, 5, 5, 5, 5, 5}, {1, -1, 1, -1, 1, -1, 1, -1}};
    double[] variances = Weights.shrunk(errors, new double[2]).diagonal();
    assertThat(variances[0]).isGreaterThan(variances[1]);
  }

  @Test
  void roundingKeepsEveryNestedSumWithinOne() {
    for (int leaves : new int[] {1, 7, 1_000}) {
      Tree tree = Trees.of(leaves, leaf -> List.of(leaf % 50, leaf % 5));
      double[] mixed = random.doubles(leaves, -2, 3).map(y -> y > 2 ? 2 : y).toArray();
      for (double[] values : List.of(mixed, Arrays.copyOf(Trees.filled(tree, 0.3), leaves))) {
        double[] whole = withSums(tree, new Rounder(tree).round(values));
        double[] exact = withSums(tree, values);
        assertThat(whole[0]).isEqualTo(Math.floor(exact[0] + 0.5));
        for (int node = 0; node < whole.length; node++) {
          assertThat(whole[node] % 1).isCloseTo(0, within(0.0));
          assertThat(Math.abs(whole[node] - exact[node])).isLessThan(1);
        }
      }
    }
  }

  @Test
  void noTextMakesNamesCollide() {
    List<List<String>> texts =
        List.of(
            List.of("x/b=y", "z"),
            List.of("x", "y/b=z"),
            List.of("x%2Fb%3Dy", "z"),
            List.of("x", "y"),
            List.of("", ""));
    Set<String> ids = Set.of("__total__", "a=x", "a=x%sum");
    List<String> names =
        Grouping.of(List.of(List.of("a"), List.of("a", "b")), List.of("a", "b"), texts, ids)
            .names();
    assertThat(names)
        .hasSize(1 + 4 + 5)
        .doesNotHaveDuplicates()
        .doesNotContainAnyElementsOf(ids)
        .contains("__total__%sum", "a=x%sum%sum", "a=x/b=y", "a=/b=");
  }
}
