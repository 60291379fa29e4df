package dev.fleetcast.models.prophet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.fleetcast.models.Bridge;
import dev.fleetcast.models.CannotFitException;
import dev.fleetcast.models.Context;
import dev.fleetcast.models.Driver;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecast;
import dev.fleetcast.models.Histories;
import dev.fleetcast.models.Reference;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.numeric.Sums;
import dev.fleetcast.models.prophet.Prophet.Growth;
import dev.fleetcast.models.prophet.Prophet.Mode;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ProphetTest {
  private static final int LENGTH = 800;
  private static final int HORIZON = 60;

  private final Reference python = Reference.of("prophet_fit");

  private static Prophet prophet(Growth growth, double bendScale, Mode mode) {
    return new Prophet(growth, 25, 0.8, bendScale, mode, 10, 10, 10, 3, 4);
  }

  private Series sales(int length) {
    List<Driver> promo = List.of(Driver.future("promo", python.values("promo")));
    return Series.of(python.values("y"), 0, length, 7, Bridge.SEASONAL)
        .with(new Context(List.of(7.0, 365.25), promo, HORIZON, 0));
  }

  /**
   * Values are near 200 and the noise is 3. Stan stops short of the mode, whose prior has corners.
   * Our band also holds the doubt about the coefficients.
   */
  @ParameterizedTest
  @EnumSource(Mode.class)
  void agreesWithThePythonPackage(Mode mode) {
    Forecast forecast = prophet(Growth.LINEAR, 0.05, mode).fit(sales(LENGTH)).forecast(HORIZON);

    String key = mode.name().toLowerCase(Locale.ROOT);
    double[] widths = python.values(key + ".width");
    assertThat(forecast.mean()).containsExactly(python.values(key + ".mean"), within(0.5));
    assertThat(Histories.of(HORIZON, t -> (forecast.upper()[t] - forecast.lower()[t]) / widths[t]))
        .containsOnly(new double[] {1.125}, within(0.125));
  }

  /**
   * At the mode, no bend is pulled harder than its prior resists, and those in use just as hard.
   */
  @ParameterizedTest
  @EnumSource(Mode.class)
  void theFitIsAtTheMode(Mode mode) {
    Prophet settings = prophet(Growth.LINEAR, 0.05, mode);
    Series history = sales(LENGTH);
    Terms terms = new Terms(settings, history);

    double[] fitted = new Posterior(settings, terms).mode().solution().coefficients();

    Terms.Curve curve = terms.curve(terms.columns(terms.design(), 0, LENGTH), fitted);
    double[] scaled = history.scaledValues();
    double[] errors =
        Histories.of(
            LENGTH,
            t ->
                history.isKnown(t)
                    ? (scaled[t] - terms.origin()) / terms.unit() - curve.values()[t]
                    : 0);
    double resistance = Sums.squaresAbout(errors, 0) / history.knownCount() / 0.05;
    for (int i = fitted.length - 25; i < fitted.length; i++) {
      double pull = Sums.dot(curve.derivatives()[i], errors, LENGTH) / resistance;
      assertThat(pull).isCloseTo(Math.signum(fitted[i]), within(fitted[i] == 0 ? 1.01 : 0.01));
    }
  }

  @Test
  void aMultiplyingDriverIsExplainedAsAShareOfTheTrend() {
    FittedModel fit = prophet(Growth.LINEAR, 0.05, Mode.MULTIPLICATIVE).fit(sales(LENGTH));

    double[] shares = fit.explain(HORIZON).orElseThrow().attributions().get("promo");

    double[] promo = python.values("promo");
    double[] truth = Histories.of(HORIZON, t -> 0.2 * (170 + 0.15 * t) * promo[LENGTH + t]);
    assertThat(shares).containsExactly(truth, within(1.5));
  }

  @Test
  void aFrozenCurveGoesOnFromWhereTheLongerHistoryEnds() {
    FittedModel fit = Prophet.DEFAULTS.fit(sales(LENGTH - 10));

    FittedModel later = fit.advancedTo(sales(LENGTH)).orElseThrow();

    assertThat(later.forecast(20).upper())
        .containsExactly(Arrays.copyOfRange(fit.forecast(30).upper(), 10, 30), within(1e-9));
  }

  @Test
  void thePriorDecidesWhetherTheTrendFollowsABend() {
    Random random = new Random(1);
    Series peak =
        Series.of(Histories.of(100, t -> 100 - Math.abs(t - 50) + random.nextGaussian()), 1);

    double[] free = Prophet.DEFAULTS.fit(peak).forecast(11).mean();
    FittedModel stiff = prophet(Growth.LINEAR, 1e-4, Mode.ADDITIVE).fit(peak);
    double[] flat = prophet(Growth.FLAT, 0.05, Mode.ADDITIVE).fit(peak).forecast(11).mean();

    assertThat(free[10]).isCloseTo(40, within(1.5));
    assertThat(stiff.parameters()).containsEntry("changepoints", 0L);
    assertThat(flat).containsOnly(new double[] {75}, within(0.5));
  }

  @Test
  void refusesDriversThatCouldMeetEveryPoint() {
    Random random = new Random(1);
    List<Driver> drivers =
        IntStream.range(0, 8)
            .mapToObj(i -> Driver.future("noise" + i, random.doubles(12).toArray()))
            .toList();
    Series history = Series.of(Histories.sales(10, 1), 1).with(Context.NONE.withDrivers(drivers));

    assertThatThrownBy(() -> Prophet.DEFAULTS.fit(history))
        .isInstanceOf(CannotFitException.class)
        .hasMessageContaining("10 terms");
  }

  @Test
  void refusesAPriorOfNoWidth() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> prophet(Growth.LINEAR, 0, Mode.ADDITIVE))
        .withMessageContaining("changepoint_prior_scale");
  }
}
