package dev.fleetcast.models.naive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.fleetcast.models.CannotFitException;
import dev.fleetcast.models.Forecast;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.Series;
import org.junit.jupiter.api.Test;

/** The expected values are worked by hand, with quantiles from a table of Student's t. */
class NaiveModelsTest {
  private static final Series HISTORY = Series.of(new double[] {3, 7, 5, 4, 9, 8, 6}, 3);
  private static final double T4 = 1.5332;
  private static final double T5 = 1.4759;
  private static final double T6 = 1.4398;

  private static void check(Forecaster model, double[] mean, double quantile, double... variance) {
    Forecast forecast = model.fit(HISTORY).forecast(mean.length);
    for (int step = 0; step < mean.length; step++) {
      double reach = quantile * Math.sqrt(variance[step]);
      assertThat(forecast.mean()[step]).isCloseTo(mean[step], withinPercentage(1e-10));
      assertThat(forecast.upper()[step] - mean[step]).isCloseTo(reach, withinPercentage(0.02));
      assertThat(mean[step] - forecast.lower()[step]).isCloseTo(reach, withinPercentage(0.02));
    }
  }

  @Test
  void mean() {
    // The squares about 6 sum to 28.
    double variance = 28.0 / 6 * 8 / 7;
    check(new NaiveMean(), new double[] {6, 6}, T6, variance, variance);
  }

  @Test
  void seasonal() {
    // The seasonal changes are 1, 2, 3 and 2.
    check(new NaiveSeasonal(), new double[] {9, 8, 6, 9}, T4, 4.5, 4.5, 4.5, 9);
  }

  @Test
  void lastValue() {
    // The changes are 4, -2, -1, 5, -1 and -2.
    check(new LastValue(), new double[] {6, 6}, T6, 8.5, 17);
  }

  @Test
  void drift() {
    // The changes' squares about their mean of 0.5 sum to 49.5.
    check(new NaiveDrift(), new double[] {6.5, 7}, T5, 9.9 * 7 / 6, 9.9 * 2 * 8 / 6);
  }

  @Test
  void movingAverage() {
    // The errors are -1, 11/3, 2 and -1.
    double variance = (6 + 121.0 / 9) / 4;
    double[] mean = {23.0 / 3, 23.0 / 3};
    check(new NaiveMovingAverage(null), mean, T4, variance, variance * 1.25);
  }

  @Test
  void movingAverageWindow() {
    Series unseasonal = Series.of(new double[] {1, 2, 3, 7}, 1);

    assertThat(new NaiveMovingAverage(null).fit(unseasonal).forecast(1).mean()).containsExactly(4);
    assertThat(new NaiveMovingAverage(2).fit(unseasonal).forecast(1).mean()).containsExactly(5);
    assertThatThrownBy(() -> new NaiveMovingAverage(5).fit(unseasonal))
        .isInstanceOf(CannotFitException.class)
        .hasMessage("needs 5 points for a window of 5, but has 4");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new NaiveMovingAverage(0))
        .withMessage("window must be at least 1, but is 0");
  }

  @Test
  void lastValueFitsOnePointOfAnySizeWithoutClaimingCertainty() {
    for (double value : new double[] {5, -5, Double.MIN_VALUE, Double.MAX_VALUE}) {
      Forecast forecast = new LastValue().fit(Series.of(new double[] {value}, 12)).forecast(2);

      assertThat(forecast.mean()).containsExactly(value, value);
      assertThat(forecast.lower()[1]).isFinite().isLessThan(value);
      assertThat(forecast.upper()[1]).isFinite().isGreaterThanOrEqualTo(value);
    }
  }
}
