package dev.fleetcast.models.statespace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.fleetcast.models.Bridge;
import dev.fleetcast.models.CannotFitException;
import dev.fleetcast.models.Context;
import dev.fleetcast.models.Driver;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecast;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.Histories;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.arima.AutoArima;
import dev.fleetcast.models.arima.Sarimax;
import dev.fleetcast.models.structural.Kalman;
import dev.fleetcast.models.structural.Ucm;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What the models on the Kalman filter do with long seasons, gaps and drivers. */
class StateSpaceModelsTest {
  private static final int HORIZON = 28;

  private final Random random = new Random(5);

  @Retention(RetentionPolicy.RUNTIME)
  @ParameterizedTest
  @MethodSource("models")
  @interface EveryModel {}

  static List<Forecaster> models() {
    return List.of(AutoArima.DEFAULTS, Sarimax.DEFAULTS, new Ucm(), Kalman.DEFAULTS);
  }

  private static double wave(int t, double period) {
    return Math.sin(2 * Math.PI * t / period);
  }

  private double[] noisy(int length, IntToDoubleFunction truth) {
    return Histories.of(length, t -> truth.applyAsDouble(t) + random.nextGaussian());
  }

  private static Series series(double[] values, int length, int season, Driver... drivers) {
    List<Double> cycles = season == 7 ? List.of(7.0, 365.25) : List.of();
    return Series.of(values, 0, length, season, Bridge.SEASONAL)
        .with(new Context(cycles, List.of(drivers), HORIZON, 0));
  }

  private static void assertFollows(FittedModel fit, int origin, IntToDoubleFunction truth) {
    assertThat(fit.forecast(HORIZON).mean())
        .containsExactly(
            Histories.of(HORIZON, step -> truth.applyAsDouble(origin + step)), within(2.5));
  }

  @EveryModel
  void aLongSeasonBecomesWaves(Forecaster model) {
    IntToDoubleFunction truth = t -> 0.01 * t + 10 * wave(t, 168) + 8 * wave(t, 24);

    assertFollows(model.fit(series(noisy(1000, truth), 1000, 168)), 1000, truth);
  }

  @Test
  void autoArimaAddsTheCalendarsYearToTheWeek() {
    IntToDoubleFunction truth = t -> Histories.month(t % 7) + 30 * wave(t, 365.25);

    FittedModel fit = AutoArima.DEFAULTS.fit(series(noisy(1180, truth), 1180, 7));

    assertFollows(fit, 1180, truth);
    assertThat((Integer) fit.parameters().get("fourier_pairs")).isBetween(1, 3);
  }

  @EveryModel
  void aWeekdayThatIsNeverKnownSpoilsNoOther(Forecaster model) {
    IntToDoubleFunction truth = t -> 50 + Histories.month(t % 7);
    double[] values = noisy(300, t -> t % 7 == 2 ? Double.NaN : truth.applyAsDouble(t));

    Forecast forecast = model.fit(series(values, 300, 7)).forecast(7);

    for (int step = 0; step < 7; step++) {
      boolean closed = (300 + step) % 7 == 2;
      assertThat(forecast.mean()[step])
          .isCloseTo(truth.applyAsDouble(300 + step), within(closed ? 10.0 : 1.5));
      assertThat(forecast.upper()[step] - forecast.mean()[step]).isBetween(1.0, closed ? 15 : 2.0);
    }
  }

  @EveryModel
  void driversStayInStepWhenOldValuesAreLeftOut(Forecaster model) {
    double[] promo = Histories.of(3217 + HORIZON, t -> random.nextInt(5) == 0 ? 1 : 0);
    IntToDoubleFunction truth = t -> 50 + 20 * promo[t];

    FittedModel fit = model.fit(series(noisy(3217, truth), 3217, 1, Driver.future("promo", promo)));

    assertFollows(fit, 3217, truth);
  }

  @EveryModel
  void advancingKeepsWhatDriversAreWorth(Forecaster model) {
    // Prices rise later, which would change their centre and scale if those were not frozen.
    double[] price = Histories.of(160 + HORIZON, t -> random.nextDouble() + (t < 130 ? 0 : 5));
    IntToDoubleFunction truth = t -> 90 - 8 * price[t] + 0.1 * t;
    double[] values = noisy(160, truth);
    Driver early = Driver.future("price", Arrays.copyOf(price, 100 + HORIZON));
    FittedModel fit = model.fit(series(values, 100, 1, early));

    FittedModel advanced =
        fit.advancedTo(series(values, 160, 1, Driver.future("price", price))).orElseThrow();

    double[] before = fit.explain(2).orElseThrow().attributions().get("price");
    double[] after = advanced.explain(2).orElseThrow().attributions().get("price");
    assertThat((after[0] - before[0]) / (price[160] - price[100]))
        .isCloseTo((before[1] - before[0]) / (price[101] - price[100]), within(1e-6))
        .isCloseTo(-8, within(1.0));
    assertThat(advanced.forecast(1).mean()[0]).isCloseTo(truth.applyAsDouble(160), within(2.5));
  }

  @EveryModel
  void aDriverThatTheStatesAlreadyExplainDoesNoHarm(Forecaster model) {
    IntToDoubleFunction truth = t -> 50 + 0.3 * t + Histories.month(t % 7);
    Driver time = Driver.future("time", Histories.of(200 + HORIZON, t -> t));
    Driver weekday =
        new Driver("day", "day", Driver.Role.FUTURE, 7, 0, Histories.of(200 + HORIZON, t -> t % 7));

    FittedModel fit = model.fit(series(noisy(200, truth), 200, 7, time, weekday));

    assertFollows(fit, 200, truth);
    assertThat(fit.forecast(1).upper()[0] - fit.forecast(1).mean()[0]).isBetween(1.0, 2.0);
  }

  @EveryModel
  void moreDriversThanValuesAreRefused(Forecaster model) {
    Driver[] drivers =
        IntStream.range(0, 20)
            .mapToObj(i -> Driver.future("x" + i, noisy(20 + HORIZON, t -> 0)))
            .toArray(Driver[]::new);

    assertThatThrownBy(() -> model.fit(series(noisy(20, t -> 0), 20, 1, drivers)))
        .isInstanceOf(CannotFitException.class)
        .hasMessageEndingWith("with 20 regressors, but has 20");
  }
}
