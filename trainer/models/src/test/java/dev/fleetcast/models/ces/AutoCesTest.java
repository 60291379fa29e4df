package dev.fleetcast.models.ces;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.fleetcast.models.CannotFitException;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Histories;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.numeric.Lanes;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class AutoCesTest {
  private static State state() {
    return new State(
        new Component(new Smoothing(0.3, 0.02), new double[] {10}),
        new Component(new Smoothing(0.2, -0.05), new double[] {2, -3, 1}));
  }

  @Test
  void aStepFollowsThePapersEquations() {
    // With alpha = 1.4 + 1.1i: l' = l - (1 - 1.1) c + 0.3 e, and c' = l + (1 - 1.4) c + 2.5 e.
    Component level = new Component(new Smoothing(0.3, 0.1), new double[] {14});

    level.learn(0, 2);
    assertThat(level.level(0)).isCloseTo(14 + 0.1 * 10 + 0.6, within(1e-12));
    level.learn(0, 0);
    assertThat(level.level(0)).isCloseTo(15.6 + 0.1 * (14 - 4 + 5), within(1e-12));
  }

  @Test
  void varianceMatchesSimulation() {
    int paths = 20_000;
    double[] mean = new double[10];
    double[] variance = new double[10];
    new FittedForm(Form.F, state(), 0, 1, 1, 999_999_999, 0).project(mean, variance);
    double[] simulated = new double[10];
    Random random = new Random(1);
    for (int path = 0; path < paths; path++) {
      State state = state();
      for (int step = 0; step < simulated.length; step++) {
        double error = random.nextGaussian();
        simulated[step] += Math.pow(state.expected(step % 3) + error - mean[step], 2) / paths;
        state.learn(step % 3, error);
      }
    }

    for (int step = 0; step < simulated.length; step++) {
      assertThat(variance[step]).isCloseTo(simulated[step], withinPercentage(4));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"N", "S", "P", "F"})
  void everyLaneMatchesTheScalarRecursion(Form form) {
    Sample sample = new Sample(Series.of(Histories.sales(2 * Lanes.BLOCK + 37, 3), 12));
    Kernel kernel = new Kernel(sample);
    for (int lane = 0; lane < Lanes.COUNT; lane++) {
      kernel.levelGains[lane] = form.hasLevel() ? 0.05f + 0.04f * lane : 0;
      kernel.levelTilts[lane] = form.hasLevel() ? 0.001f * (lane - 5) : 0;
      kernel.seasonGains[lane] = form.hasSeason() ? 0.3f - 0.015f * lane : 0;
      kernel.seasonTilts[lane] = form.tiltsSeason() ? 0.004f * (9 - lane) : 0;
    }

    double[] errors = kernel.score(form);

    for (int lane = 0; lane < Lanes.COUNT; lane++) {
      State state =
          sample.start(
              form,
              new Smoothing(kernel.levelGains[lane], kernel.levelTilts[lane]),
              new Smoothing(kernel.seasonGains[lane], kernel.seasonTilts[lane]));
      double expected = state.observe(sample.values, 0, sample.values.length, 1);
      assertThat(errors[lane]).isCloseTo(expected, withinPercentage(0.01));
    }
  }

  @Test
  void followsGrowthAndDecay() {
    for (double rate : new double[] {1.02, 0.98}) {
      Series history = Series.of(Histories.of(60, t -> 100 * Math.pow(rate, t)), 1);

      assertThat(AutoCes.DEFAULTS.fit(history).forecast(10).mean()[9])
          .isCloseTo(100 * Math.pow(rate, 69), withinPercentage(1));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"Z", "S", "P", "F"})
  void seasonalFormsFindTheSeason(Form form) {
    Random random = new Random(5);
    double[] values = Histories.of(101, t -> 50 + Histories.month(t) + 0.3 * random.nextGaussian());

    FittedModel fit = new AutoCes(form).fit(Series.of(values, 12));

    assertThat(fit.forecast(12).mean())
        .containsExactly(Histories.of(12, t -> 50 + Histories.month(101 + t)), within(1.0));
  }

  @Test
  void theFullFormFollowsAGrowingSeason() {
    IntToDoubleFunction sales = t -> Math.pow(1.01, t) * (50 + Histories.month(t));

    FittedModel fit = new AutoCes(Form.F).fit(Series.of(Histories.of(101, sales), 12));

    assertThat(fit.forecast(12).mean())
        .containsExactly(Histories.of(12, t -> sales.applyAsDouble(101 + t)), within(3.0));
  }

  @Test
  void aWalkFarFromZeroIsStillFollowed() {
    Random random = new Random(2);
    double[] values = Histories.of(200, t -> t == 0 ? 1e12 : random.nextGaussian());
    for (int t = 1; t < values.length; t++) {
      values[t] += values[t - 1];
    }

    assertThat(AutoCes.DEFAULTS.fit(Series.of(values, 1)).forecast(1).mean()[0])
        .isCloseTo(values[199], within(0.5));
  }

  @Test
  void aNamedSeasonalFormNeedsTwoSeasons() {
    assertThatThrownBy(() -> new AutoCes(Form.F).fit(Series.of(Histories.sales(23, 1), 12)))
        .isInstanceOf(CannotFitException.class)
        .hasMessage("needs 24 points for CES(F), but has 23");
  }
}
