package dev.fleetcast.models.numeric;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LevenbergMarquardtTest {
  /** Rosenbrock's valley, whose floor is y = x squared; it is undefined below y = -0.5. */
  private final SumOfSquares valley =
      new FiniteDifferences(
          (point, residuals) -> {
            residuals[0] = 10 * (point[1] - point[0] * point[0]);
            residuals[1] = 1 - point[0];
            return point[1] > -0.5;
          },
          2);

  @ParameterizedTest
  @CsvSource({"5, 1, 1", "0.5, 0.5, 0.25"})
  void findsTheLowestPointOfTheBox(double upper, double x, double y) {
    Box box = Box.of(2, -5, upper);
    double[] point = {-1.2, 0.3};

    double sum = new LevenbergMarquardt(100, 1e-10).minimise(valley, point, box);

    assertThat(point).containsExactly(new double[] {x, y}, within(1e-3));
    assertThat(sum).isEqualTo(valley.at(point));
  }
}
