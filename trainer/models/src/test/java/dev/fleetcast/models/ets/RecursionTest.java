package dev.fleetcast.models.ets;

import static dev.fleetcast.models.ets.Form.Component.ADDITIVE;
import static dev.fleetcast.models.ets.Form.Component.MULTIPLICATIVE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.fleetcast.models.Histories;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.numeric.Lanes;
import dev.fleetcast.models.season.Decomposition;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RecursionTest {
  private static final Smoothing SMOOTHING = new Smoothing(0.4, 0.1, 0.2, 0.9);
  private static final Form AAA = new Form(ADDITIVE, ADDITIVE, true, ADDITIVE);
  private static final Form MAA = new Form(MULTIPLICATIVE, ADDITIVE, true, ADDITIVE);
  private static final Form MAM = new Form(MULTIPLICATIVE, ADDITIVE, true, MULTIPLICATIVE);
  private static final Form MMM = new Form(MULTIPLICATIVE, MULTIPLICATIVE, true, MULTIPLICATIVE);

  /** From level 11 and a slope of 0.5 or 5%, after eight values. */
  private static State end(Form form) {
    double[] seasons =
        form.multipliesSeason() ? new double[] {1, 1.25, 0.75} : new double[] {0, 3, -3};
    double growth = form.multipliesTrend() ? Math.pow(1.05, 0.9) : 0.5 * 0.9;
    double base = form.multipliesTrend() ? 11 * growth : 11 + growth;
    State state = new State(form, base, growth, seasons, 0);
    for (double value : new double[] {12, 15, 9, 14, 17, 10, 15, 20}) {
      state.observe(value, SMOOTHING, 1);
    }
    return state;
  }

  /** Means and variances, after so long a history that the slope is beyond doubt. */
  private static double[][] project(Form form, double errorVariance, int horizon) {
    double[][] moments = new double[2][horizon];
    new FittedForm(form, SMOOTHING, end(form), errorVariance, 1, Integer.MAX_VALUE, 0)
        .project(moments[0], moments[1]);
    return moments;
  }

  /**
   * The expected values come from the textbook level, slope and season equations, run in Python.
   */
  @Test
  void forecastsMatchTheComponentForm() {
    assertThat(project(AAA, 1, 4)[0])
        .containsExactly(
            new double[] {12.684056256, 16.920410262, 20.369458497, 13.871728584}, within(1e-8));
    assertThat(project(MAM, 1, 4)[0])
        .containsExactly(
            new double[] {11.483801937, 16.510024348, 20.6996187, 12.221811211}, within(1e-8));
    assertThat(project(MMM, 1, 4)[0])
        .containsExactly(
            new double[] {11.568836349, 16.682988824, 20.988042574, 12.454917336}, within(1e-8));
  }

  @Test
  void additiveVarianceMatchesTheClosedForm() {
    double[] variance = project(AAA, 2, 11)[1];

    double sum = 1;
    for (int j = 1; j <= variance.length; j++) {
      assertThat(variance[j - 1]).isCloseTo(2 * sum, within(1e-6));
      double effect = 0.4 + 0.1 * 0.9 * (1 - Math.pow(0.9, j)) / (1 - 0.9) + (j % 3 == 0 ? 0.2 : 0);
      sum += effect * effect;
    }
  }

  static Stream<Form> multiplicativeForms() {
    return Stream.of(MAA, MAM, MMM);
  }

  @ParameterizedTest
  @MethodSource("multiplicativeForms")
  void multiplicativeVarianceMatchesSimulation(Form form) {
    int paths = 20_000;
    double[][] moments = project(form, 0.03 * 0.03, 10);
    double[] simulated = new double[10];
    Random random = new Random(1);
    for (int path = 0; path < paths; path++) {
      State state = end(form);
      for (int step = 0; step < simulated.length; step++) {
        double value = state.expected() * (1 + 0.03 * random.nextGaussian());
        simulated[step] += Math.pow(value - moments[0][step], 2) / paths;
        state.observe(value, SMOOTHING, 1);
      }
    }

    for (int step = 0; step < simulated.length; step++) {
      assertThat(moments[1][step]).isCloseTo(simulated[step], withinPercentage(4));
    }
  }

  static Stream<Form> vectorisedForms() {
    return Stream.of(
        AAA,
        MAA,
        MAM,
        new Form(ADDITIVE, Form.Component.NONE, false, Form.Component.NONE),
        new Form(MULTIPLICATIVE, ADDITIVE, false, Form.Component.NONE));
  }

  @ParameterizedTest
  @MethodSource("vectorisedForms")
  void everyLaneMatchesTheScalarRecursion(Form form) {
    double[] values = Histories.sales(2 * Lanes.BLOCK + 37, 3);
    Sample sample = new Sample(new Decomposition(Series.of(values, 12)));
    Candidates candidates = new Candidates();
    for (int lane = 0; lane < Lanes.COUNT; lane++) {
      candidates.alpha[lane] = 0.05f + 0.04f * lane;
      candidates.beta[lane] = form.hasTrend() ? 0.002f * lane : 0;
      candidates.gamma[lane] = form.hasSeason() ? 0.3f - 0.015f * lane : 0;
      candidates.phi[lane] = form.damped() ? 0.82f + 0.01f * lane : 1;
    }

    new Kernel(sample).score(form, candidates);

    for (int lane = 0; lane < Lanes.COUNT; lane++) {
      double expected = sample.run(form, candidates.smoothing(lane)).squaredErrors();
      assertThat(candidates.squaredErrors[lane]).isCloseTo(expected, withinPercentage(0.01));
    }
  }
}
