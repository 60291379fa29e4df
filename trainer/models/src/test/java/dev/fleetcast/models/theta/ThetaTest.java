package dev.fleetcast.models.theta;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.fleetcast.models.CannotFitException;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.Histories;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.numeric.Lanes;
import dev.fleetcast.models.season.Decomposition;
import dev.fleetcast.models.season.SeasonalPattern;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ThetaTest {
  private static Adjusted unadjusted(double... values) {
    return new Adjusted(new Decomposition(Series.of(values, 1)), SeasonalPattern.NONE);
  }

  private static Object season(Forecaster model, double[] values) {
    return model.fit(Series.of(values, 12)).parameters().get("season");
  }

  /** The expected values come from the published equations, minimised numerically by SciPy. */
  @ParameterizedTest
  @CsvSource({
    "STM,  7, 38.8922280, 20.3208690, 21.5390508",
    "OTM,  6, 19.4020542, 22.2563537, 24.6927173",
    "DSTM, 8, 48.6475455, 20.3256751, 21.2437759",
    "DOTM, 7, 38.6758851, 21.7001045, 23.6401082"
  })
  void matchesThePublishedEquationsAtAFixedAlpha(
      Variant variant, int freedom, double squaredErrors, double first, double third) {
    Adjusted adjusted = unadjusted(10, 12, 11, 15, 14, 17, 16, 20, 18, 22);
    double scale = adjusted.history.scale();
    double[] mean = new double[3];
    double[] variance = new double[3];

    FittedVariant fit = new FittedVariant(adjusted, variant, 0.3);
    fit.project(mean, variance);

    assertThat(mean[0] * scale).isCloseTo(first, within(1e-6));
    assertThat(mean[2] * scale).isCloseTo(third, within(1e-6));
    assertThat(fit.squaredErrors() * scale * scale).isCloseTo(squaredErrors, within(1e-6));
    assertThat(fit.degreesOfFreedom()).isEqualTo(freedom);
    // Two more errors of weight alpha, and two steps of a slope with variance 0.09/10 + 12/1000.
    assertThat(variance[2] / variance[0]).isCloseTo(1 + 2 * 0.09 + 4 * 0.021, within(1e-12));
  }

  @ParameterizedTest
  @EnumSource(Variant.class)
  void everyLaneMatchesTheScalarRecursion(Variant variant) {
    Adjusted adjusted = unadjusted(Histories.sales(2 * Lanes.BLOCK + 37, 3));
    AlphaSearch search = new AlphaSearch(adjusted);

    double[] errors = search.squaredErrors(variant);

    for (int lane = 0; lane < Lanes.COUNT; lane++) {
      double expected = new FittedVariant(adjusted, variant, search.alphaAt(lane)).squaredErrors();
      assertThat(errors[lane]).isCloseTo(expected, withinPercentage(0.01));
    }
  }

  @Test
  void findsTheBestAlphaBetweenGridPoints() {
    Random random = new Random(6);
    double[] values = new double[300];
    double level = 0;
    for (int t = 0; t < values.length; t++) {
      level += 0.5 * random.nextGaussian();
      values[t] = level + random.nextGaussian();
    }
    Adjusted adjusted = unadjusted(values);

    double alpha = new AlphaSearch(adjusted).bestAlpha(Variant.STM);

    double least = new FittedVariant(adjusted, Variant.STM, alpha).squaredErrors();
    for (double nudge : new double[] {-0.006, 0.006}) {
      assertThat(new FittedVariant(adjusted, Variant.STM, alpha + nudge).squaredErrors())
          .isGreaterThan(least);
    }
  }

  @Test
  void classicThetaKeepsHalfOfALineAndAutoThetaAllOfIt() {
    Series line = Series.of(Histories.of(30, t -> 5 + 2.0 * t), 1);

    assertThat(new Theta(true).fit(line).forecast(3).mean())
        .containsExactly(new double[] {64, 65, 66}, within(1e-6));
    assertThat(AutoTheta.DEFAULTS.fit(line).forecast(3).mean())
        .containsExactly(new double[] {65, 67, 69}, within(1e-6));
  }

  @Test
  void putsTheSeasonBackInPhase() {
    double[] mean =
        AutoTheta.DEFAULTS.fit(Series.of(Histories.sales(115, 1), 12)).forecast(12).mean();

    for (int step = 0; step < 12; step++) {
      assertThat(mean[step]).isCloseTo(Histories.expectedSales(115 + step), withinPercentage(3));
    }
  }

  @Test
  void takesTheSeasonOutAsAsked() {
    double[] positive = Histories.sales(48, 1);
    double[] mixed = Histories.of(48, Histories::month);

    assertThat(season(new Theta(true), positive)).isEqualTo("multiplicative");
    assertThat(season(new Theta(false), positive)).isEqualTo("none");
    assertThat(season(AutoTheta.DEFAULTS, mixed)).isEqualTo("additive");
    assertThat(season(new AutoTheta(DecompositionType.ADDITIVE), positive)).isEqualTo("additive");
    assertThatThrownBy(() -> season(new AutoTheta(DecompositionType.MULTIPLICATIVE), mixed))
        .isInstanceOf(CannotFitException.class)
        .hasMessageContaining("from -8.0 to 9.0");
  }
}
