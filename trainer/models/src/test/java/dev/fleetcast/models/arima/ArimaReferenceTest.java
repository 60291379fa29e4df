package dev.fleetcast.models.arima;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Reference;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.numeric.Sums;
import dev.fleetcast.models.statespace.Agreement;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Agreement with R's arima, ndiffs and nsdiffs. */
class ArimaReferenceTest {
  private static final Reference R = Reference.of("arima");

  private static List<Integer> orders(String name) {
    return Arrays.stream(R.values(name + ".orders")).mapToObj(order -> (int) order).toList();
  }

  private static Shape shape(String name, boolean hasMean) {
    List<Integer> orders = orders(name);
    Differences differences = new Differences(orders.get(1), orders.get(4), 12);
    return new Shape(
        orders.get(0), orders.get(2), orders.get(3), orders.get(5), hasMean, differences);
  }

  private static FittedModel fixed(String name, String series, boolean hasMean) {
    return Agreement.fixed(
        shape(name, hasMean), R.values(name + ".reflections"), Agreement.series(R, series));
  }

  private static double[] coefficients(FittedModel fit) {
    return fit.parameters().entrySet().stream()
        .filter(entry -> entry.getKey().matches("s?(ar|ma)\\d"))
        .mapToDouble(entry -> (Double) entry.getValue())
        .toArray();
  }

  @ParameterizedTest
  @CsvSource({
    "plain, wandering",
    "twice, curving",
    "airline, seasonal",
    "full, seasonal",
    "gaps, gappy"
  })
  void atFixedCoefficients(String name, String series) {
    FittedModel fit = fixed(name, series, false);

    assertThat(coefficients(fit)).containsExactly(R.values(name + ".coefficients"), within(1e-9));
    Agreement.EXACT.check(fit, R, name);
  }

  @ParameterizedTest
  @CsvSource({"plain, wandering", "twice, curving", "airline, seasonal", "full, seasonal"})
  void theSearchesLikelihoodIsTheSame(String name, String series) {
    Shape shape = shape(name, false);
    double[] values = shape.differences().apply(R.values(series));
    int count = values.length;
    double[] residuals = new double[count];

    assertThat(shape.process(R.values(name + ".reflections")).whiten(values, residuals)).isTrue();

    double variance = Sums.dot(residuals, residuals, count) / count;
    assertThat(-count * (Math.log(2 * Math.PI * variance) + 1) / 2)
        .isCloseTo(R.value(name + ".log_likelihood"), within(1e-5));
  }

  @ParameterizedTest
  @CsvSource({
    "mean, stationary, true",
    "drift, wandering, true",
    "seasonal_drift, seasonal, true",
    "regressor, gappy_priced, false"
  })
  void withAnEstimatedMeanDriftOrRegressor(String name, String series, boolean hasMean) {
    new Agreement(1e-3, 1e-3, 1e-4, 0.08).check(fixed(name, series, hasMean), R, name);
  }

  @ParameterizedTest
  @ValueSource(strings = {"stationary", "wandering", "seasonal", "gappy", "priced", "gappy_priced"})
  void atEstimatedCoefficients(String series) {
    String name = "fitted_" + series;
    Series history = Agreement.series(R, series);

    FittedModel fit =
        new Sarimax(orders(name).subList(0, 3), orders(name).subList(3, 6)).fit(history);

    assertThat(coefficients(fit)).containsExactly(R.values(name + ".coefficients"), within(0.005));
    new Agreement(0.005, 0.005, 0.005, 0.03).check(fit, R, name);
  }

  @ParameterizedTest
  @ValueSource(strings = {"stationary", "wandering", "curving", "seasonal"})
  void theTestsChooseTheSameDifferences(String series) {
    Differences differences = Differences.plausible(R.values(series), 12, 2, 1).get(0);

    assertThat(R.values(series + ".differences"))
        .containsExactly(differences.plain(), differences.seasonal());
  }
}
