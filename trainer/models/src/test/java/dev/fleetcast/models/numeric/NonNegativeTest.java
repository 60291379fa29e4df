package dev.fleetcast.models.numeric;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class NonNegativeTest {
  /** The conditions of Karush, Kuhn and Tucker hold at the optimum and nowhere else. */
  @Property(seed = "3", tries = 100)
  void noCoefficientCanMoveAndLowerTheError(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 8) int width) {
    Random random = new Random(seed);
    double[] shared = random.doubles(30).toArray();
    double[][] columns = new double[width][];
    Arrays.setAll(
        columns,
        i -> Arrays.stream(shared).map(value -> 3 * value + random.nextGaussian()).toArray());
    double[] target = Arrays.stream(shared).map(value -> value + random.nextGaussian()).toArray();
    double[] moments =
        Arrays.stream(columns).mapToDouble(column -> Sums.dot(column, target, 30)).toArray();

    double[] x = NonNegative.solve(NormalEquations.gram(columns, 30), moments);

    for (int i = 0; i < width; i++) {
      double slope = moments[i];
      for (int j = 0; j < width; j++) {
        slope -= x[j] * Sums.dot(columns[i], columns[j], 30);
      }
      assertThat(x[i]).isNotNegative();
      assertThat(x[i] > 0 ? Math.abs(slope) : slope).isLessThan(1e-9);
    }
  }
}
