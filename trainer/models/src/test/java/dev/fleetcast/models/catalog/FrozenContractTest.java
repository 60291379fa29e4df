package dev.fleetcast.models.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.fleetcast.models.Bridge;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecast;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.Histories;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.ces.AutoCes;
import dev.fleetcast.models.ces.Form;
import dev.fleetcast.models.ets.HoltWinters;
import dev.fleetcast.models.naive.NaiveDrift;
import dev.fleetcast.models.naive.NaiveSeasonal;
import dev.fleetcast.models.tbats.Tbats;
import dev.fleetcast.models.theta.Theta;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What a model promises of its saved state, and of moving on with its parameters frozen. */
class FrozenContractTest {
  private static final int HORIZON = 12;
  private static final int FITTED = 60;

  /** It passes 256 after the fitted periods, so the longer history has another scale. */
  private static final double[] SALES = sales();

  static Stream<Named<Forecaster>> models() {
    return ModelContractTest.models();
  }

  static Stream<Named<Forecaster>> advancing() {
    return models()
        .filter(
            model ->
                model
                    .getPayload()
                    .fit(upTo(SALES, FITTED))
                    .advancedTo(upTo(SALES, 61))
                    .isPresent());
  }

  private static double expected(int t) {
    return 100 + 2 * t + 3 * Histories.month(t);
  }

  private static double[] sales() {
    Random random = new Random(4);
    return Histories.of(77, t -> expected(t) + 2 * random.nextGaussian());
  }

  private static Series upTo(double[] values, int length) {
    return Series.of(values, 0, length, 12, Bridge.SEASONAL);
  }

  private static double error(Forecast forecast, int origin) {
    double sum = 0;
    for (int step = 0; step < HORIZON; step++) {
      sum += Math.abs(forecast.mean()[step] - expected(origin + step));
    }
    return sum / HORIZON;
  }

  @ParameterizedTest
  @MethodSource("advancing")
  void anAdvancedFitKeepsUpWithANewOne(Forecaster model) {
    Series longer = upTo(SALES, SALES.length);
    FittedModel fit = model.fit(upTo(SALES, FITTED));
    Forecast before = fit.forecast(HORIZON);

    Forecast advanced = fit.advancedTo(longer).orElseThrow().forecast(HORIZON);

    // A season out of phase costs 20 or more, and so does a level left behind.
    double refitted = error(model.fit(longer).forecast(HORIZON), SALES.length);
    assertThat(error(advanced, SALES.length)).isLessThan(refitted + 10);
    assertThat(fit.forecast(HORIZON)).usingRecursiveComparison().isEqualTo(before);
  }

  @ParameterizedTest
  @MethodSource("advancing")
  void twoAdvancesEqualOne(Forecaster model) {
    Series longer = upTo(SALES, SALES.length);
    FittedModel fit = model.fit(upTo(SALES, FITTED));

    FittedModel twice =
        fit.advancedTo(upTo(SALES, 65)).orElseThrow().advancedTo(longer).orElseThrow();

    Forecast once = fit.advancedTo(longer).orElseThrow().forecast(HORIZON);
    assertThat(twice.forecast(HORIZON).upper()).containsExactly(once.upper(), within(1e-6));
  }

  /** In a mixture, the members would each be surprised by the mean's forecast. */
  static Stream<Forecaster> singleForms() {
    return Stream.of(
        new NaiveDrift(),
        new NaiveSeasonal(),
        new HoltWinters(),
        new Theta(true),
        new AutoCes(Form.F),
        new Tbats(null, true, false, null, false));
  }

  @ParameterizedTest
  @MethodSource("singleForms")
  void aForecastThatComesTrueLeavesTheRestAsItWas(Forecaster model) {
    FittedModel fit = model.fit(upTo(SALES, FITTED));
    double[] path = fit.forecast(17 + HORIZON).mean();
    double[] values = Histories.of(FITTED + 17, t -> t < FITTED ? SALES[t] : path[t - FITTED]);

    FittedModel advanced = fit.advancedTo(upTo(values, values.length)).orElseThrow();

    assertThat(advanced.forecast(HORIZON).mean())
        .containsExactly(Histories.of(HORIZON, step -> path[17 + step]), within(1e-8));
  }

  @Test
  void aSavedStateIsEnoughToForecastFrom() {
    FittedModel fit = new HoltWinters().fit(upTo(SALES, 65));
    Map<String, Object> state = fit.state();
    Map<?, ?> form = (Map<?, ?>) ((List<?>) state.get("members")).get(0);
    List<?> seasons = (List<?>) form.get("seasons");

    double[] scaled =
        Histories.of(
            HORIZON,
            i ->
                (double) form.get("base")
                    + i * (double) form.get("growth")
                    + (double) seasons.get(i));

    assertThat(Histories.of(HORIZON, i -> scaled[i] * (double) state.get("scale")))
        .containsExactly(fit.forecast(HORIZON).mean(), within(1e-8));
  }

  @ParameterizedTest
  @MethodSource("advancing")
  void valuesOfAnotherKindGiveASoundForecastOrNone(Forecaster model) {
    FittedModel fit = model.fit(upTo(SALES, FITTED));

    for (double news : new double[] {0, 1e-9, -50}) {
      double[] values = Histories.of(SALES.length, t -> t < FITTED || t == 75 ? SALES[t] : news);
      Optional<FittedModel> advanced = fit.advancedTo(upTo(values, values.length));
      if (advanced.isPresent()) {
        Forecast forecast = advanced.get().forecast(HORIZON);
        assertThat(forecast.lower()).containsOnly(new double[] {0}, within(3000.0));
        assertThat(forecast.upper()).containsOnly(new double[] {0}, within(3000.0));
      }
    }
  }

  @ParameterizedTest
  @MethodSource("models")
  void theStateIsPlainData(Forecaster model) {
    assertThat(model.fit(upTo(SALES, FITTED)).state()).matches(FrozenContractTest::isPlain);
  }

  @ParameterizedTest
  @MethodSource("advancing")
  void theStateMovesWithTheFit(Forecaster model) {
    FittedModel fit = model.fit(upTo(SALES, FITTED));

    assertThat(fit.advancedTo(upTo(SALES, 61)).orElseThrow().state()).isNotEqualTo(fit.state());
  }

  private static boolean isPlain(Object value) {
    if (value instanceof Map<?, ?> map) {
      return map.values().stream().allMatch(FrozenContractTest::isPlain);
    }
    if (value instanceof List<?> list) {
      return list.stream().allMatch(FrozenContractTest::isPlain);
    }
    return value instanceof Number number
        ? Double.isFinite(number.doubleValue())
        : value instanceof String || value instanceof Boolean;
  }
}
