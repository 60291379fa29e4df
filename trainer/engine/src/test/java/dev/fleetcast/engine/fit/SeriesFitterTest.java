package dev.fleetcast.engine.fit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.fleetcast.engine.Configs;
import dev.fleetcast.engine.Json;
import dev.fleetcast.engine.backtest.Fold;
import dev.fleetcast.engine.backtest.FoldPlan;
import dev.fleetcast.engine.calendar.FixedStep;
import dev.fleetcast.engine.calendar.Times;
import dev.fleetcast.engine.config.RunConfig;
import dev.fleetcast.engine.grid.Covariates;
import dev.fleetcast.engine.grid.Gridded;
import dev.fleetcast.models.Bridge;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecast;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.catalog.Models;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SeriesFitterTest {
  private static Gridded.Ready series(double[] values, int lead) {
    return new Gridded.Ready(
        values,
        new FixedStep(Times.DAY).gridFrom(0),
        0,
        lead,
        new Gridded.Repairs(0, 0, 0),
        Covariates.NONE);
  }

  private static List<Cell> fit(double[] values, int lead, String... settings) {
    RunConfig config = Configs.with(settings);
    return new SeriesFitter(config, 7)
        .fit(
            series(values, lead),
            FoldPlan.of(config, 7, values.length).foldsOf(values.length).list());
  }

  private static Outcome.Forecasted guarded(Forecaster model, double... values) {
    return (Outcome.Forecasted)
        Guard.forecast(
            "mine",
            model,
            History.of(
                values,
                new Fold(0, 0, values.length, values.length, values.length + 1),
                2,
                Bridge.SEASONAL));
  }

  @Property(seed = "1", tries = 15)
  void letsNothingAfterACutoffReachItsFold(@ForAll long seed, @ForAll("policies") String policy) {
    Random random = new Random(seed);
    double[] values =
        IntStream.range(0, 70)
            .mapToDouble(
                t ->
                    t % 69 > 0 && random.nextInt(4) == 0
                        ? Double.NaN
                        : 50 + t % 7 + random.nextGaussian())
            .toArray();
    values[48] = Double.NaN;
    values[50] = 50;
    double[] changed = values.clone();
    Arrays.fill(changed, 49, 70, -1e6);
    String[] settings = {
      "data.horizon=7",
      "data.grid_policy=" + policy,
      "models="
          + Json.MAPPER.writeValueAsString(Models.all().stream().map(Models.Entry::name).toList())
    };
    Function<double[], List<Forecast>> oldestFold =
        each ->
            fit(each, 0, settings).stream()
                .map(cell -> cell.backtests().get(0).forecast().bounded())
                .toList();
    assertThat(oldestFold.apply(changed))
        .usingRecursiveComparison()
        .isEqualTo(oldestFold.apply(values));
  }

  @Provide
  Arbitrary<String> policies() {
    return Arbitraries.of("bridge", "linear", "ffill");
  }

  @Test
  void skipsTheStepsOfAGapAndALead() {
    Cell cell =
        fit(
                IntStream.range(0, 60).asDoubleStream().toArray(),
                4,
                "models=naive_drift",
                "data.horizon=2",
                "backtest.gap=3")
            .get(0);
    assertThat(((Outcome.Forecasted) cell.outcome()).raw())
        .containsExactly(new double[] {64, 65}, within(1e-9));
    assertThat(cell.backtests().get(2).forecast().raw())
        .containsExactly(new double[] {58, 59}, within(1e-9));
  }

  @Test
  void floorsOnlyASeriesThatWasNeverNegative() {
    Forecaster drift = Configs.with("models=naive_drift").forecasters().get("naive_drift");
    Outcome.Forecasted floored = guarded(drift, 20, 10, 0);
    assertThat(floored.raw()).containsExactly(-10);
    assertThat(floored.bounded().mean()).containsExactly(0);
    assertThat(guarded(drift, 19, 9, -1).bounded().mean()).containsExactly(-11);
  }

  @ParameterizedTest
  @CsvSource({"NaN, not finite", "Infinity, not finite", "1e6, for a history between"})
  void replacesAForecastThatCannotBeTrusted(double value, String reason) {
    FittedModel broken =
        new FittedModel() {
          @Override
          public Forecast forecast(int horizon) {
            return new Forecast(new double[] {value}, new double[] {value}, new double[] {value});
          }

          @Override
          public Map<String, Object> parameters() {
            return Map.of();
          }
        };
    Outcome.Forecasted outcome = guarded(history -> broken, 1, 2, 3, 4);
    assertThat(outcome.fallback().model()).isEqualTo("naive_seasonal");
    assertThat(outcome.fallback().reason()).startsWith("mine ").contains(reason);
    assertThat(outcome.raw()).containsExactly(3);
  }

  @Test
  void endsAtTheLastValueEvenIfAModelCrashes() {
    Outcome.Forecasted outcome =
        guarded(
            history -> {
              throw new IllegalStateException("oops");
            },
            5);
    assertThat(outcome.fallback().model()).isEqualTo("last_value");
    assertThat(outcome.fallback().reason()).contains("oops");
    assertThat(outcome.raw()).containsExactly(5);
  }
}
