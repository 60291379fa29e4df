package dev.fleetcast.models.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Named.named;

import dev.fleetcast.models.Bridge;
import dev.fleetcast.models.CannotFitException;
import dev.fleetcast.models.Context;
import dev.fleetcast.models.Description;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecast;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.Histories;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.Settings;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What every model in the catalogue promises. */
class ModelContractTest {
  private static final int HORIZON = 12;

  @Retention(RetentionPolicy.RUNTIME)
  @ParameterizedTest
  @MethodSource("models")
  @interface EveryModel {}

  /** Those that this machine can run; the learners' own tests say which it cannot, and why. */
  static Stream<Named<Forecaster>> models() {
    return Models.all().stream()
        .filter(entry -> entry.defaults().obstacle().isEmpty())
        .map(entry -> named(entry.name(), Settings.withFewTrees(entry.defaults())));
  }

  /** Forecasts, and checks that everything is finite and ordered. */
  private static Forecast soundForecast(Forecaster model, double[] values, int seasonLength) {
    FittedModel fit = model.fit(Series.of(values, seasonLength));
    Forecast forecast = fit.forecast(HORIZON);
    for (int step = 0; step < HORIZON; step++) {
      double mean = forecast.mean()[step];
      assertThat(mean - forecast.lower()[step]).as("%s lower", model).isFinite().isNotNegative();
      assertThat(forecast.upper()[step] - mean).as("%s upper", model).isFinite().isNotNegative();
    }
    assertThat(fit.parameters().values())
        .allMatch(
            value ->
                value instanceof Number number
                    ? Double.isFinite(number.doubleValue())
                    : value instanceof String || value instanceof Boolean);
    return forecast;
  }

  private static void soundOrRefused(Forecaster model, double[] values, int seasonLength) {
    try {
      soundForecast(model, values, seasonLength);
    } catch (CannotFitException refusal) {
      assertThat(refusal).hasMessageEndingWith("but has " + values.length);
    }
  }

  @Test
  void namesAreDistinctAndParametersDescribed() {
    assertThat(Models.all()).extracting(Models.Entry::name).doesNotHaveDuplicates();
    for (Models.Entry entry : Models.all()) {
      assertThat(entry.defaults().getClass().getRecordComponents())
          .allMatch(component -> component.isAnnotationPresent(Description.class));
    }
  }

  @Property(seed = "20270104", tries = 200)
  void anySeriesGivesSoundOutputOrARefusal(
      @ForAll @Size(min = 1, max = 60) List<@DoubleRange(min = -50, max = 1e6) Double> values,
      @ForAll @IntRange(min = 1, max = 13) int seasonLength,
      @ForAll @IntRange(min = -1000, max = 970) int exponent) {
    double[] scaled = values.stream().mapToDouble(value -> Math.scalb(value, exponent)).toArray();
    models().forEach(model -> soundOrRefused(model.getPayload(), scaled, seasonLength));
  }

  @EveryModel
  void degenerateSeriesOfEveryLengthAreSoundOrRefused(Forecaster model) {
    List<IntToDoubleFunction> shapes =
        List.of(
            t -> 0,
            t -> t % 7 == 3 ? 2 : 0,
            t -> -5 - t,
            t -> 1e9 + 1e-6 * (t % 3),
            t -> 1e-300 * (1 + t % 5),
            t -> 1e300 * (t % 5 - 2),
            t -> t == 9 ? 1e300 : 1e-300);
    for (IntToDoubleFunction shape : shapes) {
      for (int length = 1; length <= 27; length++) {
        soundOrRefused(model, Histories.of(length, shape), 12);
      }
      soundForecast(model, Histories.of(48, shape), 12);
    }
  }

  @EveryModel
  void fitsEverySeasonLength(Forecaster model) {
    for (int period : new int[] {1, 4, 7, 24, 52, 288, 1440}) {
      soundForecast(model, Histories.of(2 * period + 9, t -> 20 + t % period + t % 5), period);
    }
  }

  @EveryModel
  void longSeasonsTakeLittleWork(Forecaster model) {
    for (int period : new int[] {24, 168, 365}) {
      assertLittleWork(model, 1000, period, List.of((double) period));
    }
  }

  @EveryModel
  @Tag("slow")
  void threeYearsOfHalfHoursTakeLittleWork(Forecaster model) {
    assertLittleWork(model, 52_000, 48, List.of(48.0, 336.0, 17_532.0));
  }

  /**
   * Work that is cubic in the period or quadratic in the length takes minutes here. The bound is on
   * this thread's own processor time, so a busy machine cannot break it.
   */
  private static void assertLittleWork(
      Forecaster model, int length, int period, List<Double> cycles) {
    Random random = new Random(period);
    double[] values =
        Histories.of(
            length, t -> 50 + 10 * Math.sin(2 * Math.PI * t / period) + random.nextGaussian());
    Series history = Series.of(values, period).with(new Context(cycles, List.of(), HORIZON, 1));
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadCpuTime();

    Forecast forecast = model.fit(history).forecast(HORIZON);

    assertThat(Duration.ofNanos(threads.getCurrentThreadCpuTime() - before))
        .as("work at period %d", period)
        .isLessThan(Duration.ofSeconds(10));
    assertThat(forecast.mean()).containsOnly(new double[] {50}, within(25.0));
  }

  @EveryModel
  void nothingThatACallerDoesChangesTheNextAnswer(Forecaster model) {
    double[] values = Histories.sales(50, 1);
    Series history = Series.of(values, 12);
    FittedModel fit = model.fit(history);
    Arrays.fill(fit.forecast(HORIZON).mean(), 0);

    Forecast again = model.fit(history).forecast(HORIZON);

    assertThat(fit.forecast(HORIZON)).usingRecursiveComparison().isEqualTo(again);
    assertThat(fit.forecast(2 * HORIZON).upper()).startsWith(again.upper());
    assertThat(Histories.of(50, history::value))
        .isEqualTo(values)
        .isEqualTo(Histories.sales(50, 1));
  }

  @EveryModel
  void scalesWithItsInput(Forecaster model) {
    double[] values = Histories.sales(50, 2);
    double[] upper = soundForecast(model, values, 12).upper();

    for (double factor : new double[] {0x1p-990, 0x1p990, 1e-300, 3.7, 1e300}) {
      double[] scaled = soundForecast(model, Histories.of(50, t -> values[t] * factor), 12).upper();
      boolean exact = factor == Math.scalb(1.0, Math.getExponent(factor));
      assertThat(Histories.of(HORIZON, step -> scaled[step] / factor))
          .containsExactly(upper, within(exact ? 0 : 0.01));
    }
  }

  @EveryModel
  void aFewUnknownValuesBarelyMoveTheForecast(Forecaster model) {
    double[] values = Histories.sales(60, 3);
    double[] gappy = Histories.of(60, t -> t == 20 || t == 21 || t == 41 ? Double.NaN : values[t]);

    assertThat(soundForecast(model, gappy, 12).mean())
        .containsExactly(soundForecast(model, values, 12).mean(), within(4.0));
  }

  @EveryModel
  void bridgingDoesNotNarrowTheBand(Forecaster model) {
    Random random = new Random(7);
    double[] noise = Histories.of(601, t -> random.nextGaussian());
    double[] gappy = Histories.of(601, t -> t % 40 >= 20 && t < 600 ? Double.NaN : noise[t]);
    Forecast whole = soundForecast(model, noise, 1);

    for (Bridge bridge : Bridge.values()) {
      Forecast bridged = model.fit(Series.of(gappy, 0, 601, 1, bridge)).forecast(1);
      assertThat(bridged.upper()[0] - bridged.lower()[0])
          .isGreaterThan(0.9 * (whole.upper()[0] - whole.lower()[0]));
    }
  }

  @EveryModel
  void theFirstStepsBandCoversFourFifthsOfNoise(Forecaster model) {
    Random random = new Random(8);
    int covered = 0;
    for (int trial = 0; trial < 1000; trial++) {
      double[] values = Histories.of(40, t -> 50 + random.nextGaussian());
      Forecast forecast = model.fit(Series.of(values, 4)).forecast(1);
      double next = 50 + random.nextGaussian();
      covered += forecast.lower()[0] <= next && next <= forecast.upper()[0] ? 1 : 0;
    }

    assertThat(covered).isBetween(750, 850);
  }

  @EveryModel
  void aConstantStaysConstant(Forecaster model) {
    for (double constant : new double[] {5, 0.1, 0, -3}) {
      Forecast forecast = soundForecast(model, Histories.of(36, t -> constant), 12);
      assertThat(forecast.mean()).containsOnly(new double[] {constant}, within(0.0));
    }
    Forecast nearly = soundForecast(model, Histories.of(36, t -> t % 12 == 11 ? 5.001 : 5), 12);
    assertThat(nearly.mean()).containsOnly(new double[] {5}, within(0.002));
  }

  @EveryModel
  void spikesOverAlmostNothingDoNotExplode(Forecaster model) {
    Random random = new Random(9);
    for (int trial = 0; trial < 120; trial++) {
      double floor = trial % 3 == 0 ? 1 : 0.001;
      double[] values =
          Histories.of(72, t -> random.nextInt(6) == 0 ? 280 + random.nextInt(40) : floor);
      if (trial % 3 == 1) {
        values[30] = 0;
      }

      Forecast forecast = soundForecast(model, values, 12);

      assertThat(forecast.mean()).containsOnly(new double[] {0}, within(500.0));
      assertThat(forecast.upper()).containsOnly(new double[] {0}, within(1600.0));
    }
  }

  @EveryModel
  void shortOrJumpySeriesGetABandOfSomeWidth(Forecaster model) {
    double[] mixedSign = {3, -2, 5, -7, Double.NaN, 1, -4, 6, -1, 2};
    double[] decayThenJump = Histories.of(30, t -> t == 29 ? 80 : 100 * Math.pow(0.5, t));

    for (double[] values : List.of(mixedSign, decayThenJump)) {
      Forecast forecast = soundForecast(model, values, 4);
      assertThat(forecast.upper()[0] - forecast.lower()[0]).isBetween(1.0, 500.0);
    }
  }
}
