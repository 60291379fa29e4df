package dev.fleetcast.models.tbats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.fleetcast.models.CannotFitException;
import dev.fleetcast.models.Context;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecast;
import dev.fleetcast.models.Histories;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.numeric.Lanes;
import dev.fleetcast.models.tbats.Form.Trend;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;

class TbatsTest {
  private static double wave(int t, double period) {
    return Math.sin(2 * Math.PI * t / period + 1);
  }

  private static Series noisy(
      int length, int season, IntToDoubleFunction signal, Double... cycles) {
    Random random = new Random(length);
    double[] values = Histories.of(length, t -> signal.applyAsDouble(t) + random.nextGaussian());
    return Series.of(values, season).with(new Context(List.of(cycles), List.of(), 0, 0));
  }

  private static void assertFollows(
      FittedModel fit, int from, int steps, IntToDoubleFunction signal) {
    double[] mean = fit.forecast(steps).mean();
    assertThat(Histories.of(steps, step -> mean[step] - signal.applyAsDouble(from + step)))
        .containsOnly(new double[] {0}, within(1.0));
  }

  @Test
  void findsAWeekAndAYearThatIsNotWhole() {
    IntToDoubleFunction signal = t -> (t % 7 == 5 ? 6 : 0) + 9 * wave(t, 365.25);

    FittedModel fit = Tbats.DEFAULTS.fit(noisy(1200, 7, signal, 7.0, 365.25));

    assertFollows(fit, 1200, 120, signal);
    assertThat(fit.parameters()).containsEntry("harmonics_1", 3).containsEntry("period_2", 365.25);
  }

  @Test
  void aWeekOfHoursDoesNotRepeatTheDaysHarmonics() {
    IntToDoubleFunction signal = t -> 8 * wave(t, 24) + 3 * wave(t, 168) + 2 * wave(t, 21);

    FittedModel fit = Tbats.DEFAULTS.fit(noisy(1000, 24, signal, 24.0, 168.0, 8766.0));

    assertFollows(fit, 1000, 168, signal);
    // The wave of 21 hours is the week's eighth, and its seventh is the day's first.
    assertThat(fit.parameters()).containsEntry("harmonics_2", 7).doesNotContainKey("period_3");
  }

  @Test
  void namedPeriodsReplaceTheCalendars() {
    IntToDoubleFunction signal = t -> 7 * wave(t, 29.53) + 4 * wave(t, 4.5);
    Tbats model = new Tbats(List.of(29.53, 4.5), null, null, null, true);

    assertFollows(model.fit(noisy(400, 7, signal, 7.0)), 400, 60, signal);
    assertThatThrownBy(() -> model.fit(noisy(59, 7, signal)))
        .isInstanceOf(CannotFitException.class)
        .hasMessage("needs 60 points for a season of 29.53, but has 59");
  }

  @Test
  void followsASeasonThatDrifts() {
    IntToDoubleFunction signal = t -> (t < 300 ? -10 : 10) * wave(t, 12);

    double[] mean = Tbats.DEFAULTS.fit(noisy(720, 12, signal)).forecast(12).mean();

    assertThat(mean).containsExactly(Histories.of(12, t -> 10 * wave(t, 12)), within(3.0));
  }

  @Test
  void takesTheLogOfCompoundGrowth() {
    Random random = new Random(1);
    IntToDoubleFunction log = t -> 0.03 * t + Histories.month(t) / 30;
    double[] values =
        Histories.of(120, t -> Math.exp(log.applyAsDouble(t) + 0.02 * random.nextGaussian()));

    FittedModel fit = Tbats.DEFAULTS.fit(Series.of(values, 12));

    Forecast forecast = fit.forecast(12);
    assertThat(fit.parameters()).containsEntry("lambda", 0.0);
    assertThat(forecast.mean()[11])
        .isCloseTo(Math.exp(log.applyAsDouble(131)), withinPercentage(3));
    assertThat(forecast.upper()[11] - forecast.mean()[11])
        .isGreaterThan(forecast.mean()[11] - forecast.lower()[11]);
  }

  @Test
  void recoversArmaErrors() {
    Random random = new Random(2);
    double[] values = new double[2000];
    for (int t = 2; t < values.length; t++) {
      values[t] = 1.2 * values[t - 1] - 0.6 * values[t - 2] + random.nextGaussian();
    }

    FittedModel fit = Tbats.DEFAULTS.fit(Series.of(values, 1));

    Map<String, Object> parameters = fit.parameters();
    assertThat((double) parameters.get("ar1")).isCloseTo(1.2, within(0.1));
    assertThat((double) parameters.get("ar2")).isCloseTo(-0.6, within(0.1));
    // The process has a standard deviation of 1.89, and its errors one of 1.
    Forecast forecast = fit.forecast(30);
    assertThat(forecast.upper()[0] - forecast.mean()[0]).isCloseTo(1.28, withinPercentage(6));
    assertThat(forecast.upper()[29] - forecast.mean()[29])
        .isCloseTo(1.28 * 1.89, withinPercentage(10));
  }

  @Test
  void switchesAreObeyed() {
    Series history = Series.of(Histories.sales(96, 1), 12);

    assertThat(new Tbats(null, false, false, null, false).fit(history).parameters())
        .doesNotContainKeys("lambda", "beta", "ar1");
    assertThat(new Tbats(null, true, true, false, true).fit(history).parameters())
        .containsKey("lambda")
        .containsEntry("phi", 1.0);
    assertThat(
            (double) new Tbats(null, null, null, true, true).fit(history).parameters().get("phi"))
        .isLessThan(0.99);
  }

  @Test
  void refusesWhatCannotBe() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Tbats(List.of(1.5), null, null, null, true))
        .withMessageContaining("seasonal_periods");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Tbats(null, null, false, true, true))
        .withMessageContaining("use_damped_trend");
    assertThatThrownBy(() -> new Tbats(null, true, null, null, true).fit(noisy(50, 1, t -> 0)))
        .isInstanceOf(CannotFitException.class)
        .hasMessageContaining("use_boxcox");
  }

  @Test
  void everyLaneMatchesTheScalarRecursion() {
    Series history = noisy(2 * Lanes.BLOCK + 37, 7, t -> t / 20.0 + t % 7 + 3 * wave(t, 30.5));
    Sample sample = new Sample(history, List.of(7.0, 30.5), 1);
    Form form = new Form(Trend.DAMPED, 2, 1);
    Candidates candidates = new Candidates(2);
    for (int lane = 0; lane < Lanes.COUNT; lane++) {
      candidates.alpha[lane] = 0.05f + 0.04f * lane;
      candidates.beta[lane] = 0.001f * lane;
      candidates.phi[lane] = 0.82f + 0.01f * lane;
      candidates.gammas[0][lane] = 0.3f - 0.015f * lane;
      candidates.gammas[1][lane] = 0.01f * lane;
      candidates.ar1[lane] = 0.5f - 0.05f * lane;
      candidates.ar2[lane] = 0.02f * lane;
      candidates.ma1[lane] = 0.04f * lane - 0.3f;
    }

    double[] errors = new Kernel(sample).score(form, candidates);

    for (int lane = 0; lane < Lanes.COUNT; lane++) {
      State state = sample.start(form, candidates.smoothing(lane));
      double expected = 0;
      for (double value : sample.values) {
        expected += Math.pow(state.observe(value), 2);
      }
      assertThat(errors[lane]).isCloseTo(expected, withinPercentage(0.01));
    }
  }
}
