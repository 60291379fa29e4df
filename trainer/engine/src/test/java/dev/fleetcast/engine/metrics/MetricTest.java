package dev.fleetcast.engine.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MetricTest {
  private static final double[] TRAIN = {10, 12, 9, 14, 11, 15, 13, 18};

  private static Errors errors(double[] train, double[] actuals, double[] forecasts) {
    Errors errors = new Errors(Scales.of(train, 0, train.length, 4));
    double[] lower = {13, 12.5, 14, 15};
    double[] upper = {17, 16, 19, 19.5};
    for (int i = 0; i < actuals.length; i++) {
      errors.add(actuals[i], forecasts[i], lower[i], upper[i]);
    }
    return errors;
  }

  /** The expected values were computed with NumPy, from the formulas in docs/backtests.md. */
  @ParameterizedTest
  @CsvSource({
    "MAE, 1.625",
    "RMSE, 2.01556443707",
    "MSE, 4.0625",
    "MAPE, 0.105208333333",
    "SMAPE, 0.103839384119",
    "WAPE, 0.1",
    "MASE, 0.473958333333",
    "RMSSE, 0.555970557556",
    "BIAS, -0.375",
    "COVERAGE, 0.5",
    "PINBALL, 0.4",
    "MASE_SEASONAL, 0.541666666667",
    "MAAPE, 0.104176036699",
    "INTERVAL_SCORE, 8",
    "INTERVAL_WIDTH, 4.25",
    "OPE, 0.0230769230769",
    "RMSLE, 0.120804908231",
    "MSSE, 0.30910326087",
    "MSIS, 2.66666666667",
    "R2, 0.503816793893",
    "CV, 0.124034734589"
  })
  void matchesIndependentValues(Metric metric, double expected) {
    Errors errors = errors(TRAIN, new double[] {16, 12, 20, 17}, new double[] {15, 14.5, 17, 17});
    assertThat(metric.of(errors)).isCloseTo(expected, within(1e-10));
  }

  @Test
  void isUndefinedWhereItsDenominatorIsZero() {
    Errors flat = errors(new double[] {5, 5, 5, 5, 5}, new double[] {0, 0}, new double[] {1, 0});
    assertThat(Metric.ALL.stream().filter(metric -> Double.isNaN(metric.of(flat))))
        .containsExactly(
            Metric.MAPE,
            Metric.WAPE,
            Metric.MASE,
            Metric.RMSSE,
            Metric.MASE_SEASONAL,
            Metric.OPE,
            Metric.MSSE,
            Metric.MSIS,
            Metric.R2,
            Metric.CV);
    assertThat(Metric.SMAPE.of(flat)).isEqualTo(1);
    assertThat(Metric.MAAPE.of(flat)).isEqualTo(Math.PI / 4);
  }

  @Test
  void hasNoLogErrorForNegativeValuesAndNoR2ForEqualActuals() {
    Errors errors = errors(TRAIN, new double[] {0.1, 0.1, 0.1}, new double[] {-0.5, 1, 1});
    assertThat(Metric.RMSLE.of(errors)).isNaN();
    assertThat(Metric.R2.of(errors)).isNaN();
  }

  @Test
  void leavesUnknownValuesOutOfErrorsAndScales() {
    Errors errors =
        errors(
            new double[] {1, 3, Double.NaN, 100, 104},
            new double[] {Double.NaN, 10},
            new double[] {99, 16});
    assertThat(errors.points()).isEqualTo(1);
    assertThat(Metric.MASE.of(errors)).isEqualTo(6 / 3.0);
  }

  @Test
  void averagesOnlyTheFoldsWhereItIsDefined() {
    Errors zero = errors(TRAIN, new double[] {0}, new double[] {1});
    Errors half = errors(TRAIN, new double[] {2}, new double[] {1});
    assertThat(Metric.MAPE.meanOf(List.of(zero, half))).isEqualTo(0.5);
    assertThat(Metric.MAPE.meanOf(List.of(zero))).isNaN();
  }

  @Test
  void ranksByDistanceFromTheIdeal() {
    assertThat(Metric.COVERAGE.loss(0.79)).isLessThan(Metric.COVERAGE.loss(1));
    assertThat(Metric.BIAS.loss(1)).isLessThan(Metric.BIAS.loss(-2));
    assertThat(Metric.R2.loss(0.9)).isLessThan(Metric.R2.loss(0.1));
    assertThat(Metric.MAE.loss(Double.NaN)).isInfinite();
  }
}
