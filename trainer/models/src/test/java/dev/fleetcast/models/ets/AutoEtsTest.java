package dev.fleetcast.models.ets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.fleetcast.models.CannotFitException;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.Histories;
import dev.fleetcast.models.Series;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class AutoEtsTest {
  private static String form(Forecaster model, Series history) {
    return (String) model.fit(history).parameters().get("form");
  }

  @Test
  void continuesAnExactLineAndSeason() {
    double[] values = Histories.of(62, t -> -30 + 1.5 * t + Histories.month(t));
    double[] future = Histories.of(14, t -> -30 + 1.5 * (62 + t) + Histories.month(62 + t));

    for (Forecaster model : List.of(AutoEts.DEFAULTS, new HoltWinters())) {
      FittedModel fit = model.fit(Series.of(values, 12));
      assertThat(fit.parameters()).containsEntry("form", "ETS(A,A,A)");
      assertThat(fit.forecast(14).mean()).containsExactly(future, within(1e-8));
    }
  }

  @Test
  void findsASeasonThatGrowsWithTheLevel() {
    FittedModel fit = AutoEts.DEFAULTS.fit(Series.of(Histories.sales(120, 1), 12));

    assertThat(fit.parameters()).containsEntry("form", "ETS(M,A,M)");
    double[] mean = fit.forecast(12).mean();
    for (int step = 0; step < 12; step++) {
      assertThat(mean[step]).isCloseTo(Histories.expectedSales(120 + step), withinPercentage(2.5));
    }
  }

  @Test
  void recoversTheParametersOfASimulation() {
    Random random = new Random(2);
    double[] seasons = {6, -2, -7, 3};
    double[] values = new double[4000];
    double level = 0;
    for (int t = 0; t < values.length; t++) {
      double error = random.nextGaussian();
      values[t] = level + seasons[t % 4] + error;
      level += 0.3 * error;
      seasons[t % 4] += 0.2 * error;
    }

    Map<String, Object> found = AutoEts.DEFAULTS.fit(Series.of(values, 4)).parameters();

    assertThat(found).containsEntry("form", "ETS(A,N,A)");
    assertThat((double) found.get("alpha")).isCloseTo(0.3, within(0.04));
    assertThat((double) found.get("gamma")).isCloseTo(0.2, within(0.04));
  }

  @Test
  void seesASmallPatternOnAHugeLevel() {
    double[] values = Histories.of(48, t -> 1e12 + Histories.month(t));

    assertThat(AutoEts.DEFAULTS.fit(Series.of(values, 12)).forecast(12).mean())
        .containsExactly(Histories.of(12, t -> values[t]), within(0.01));
  }

  @Test
  void dampsAFadingTrendOnlyIfAllowed() {
    Series fading = Series.of(Histories.of(40, t -> -100 * Math.pow(0.9, t)), 1);

    assertThat(form(AutoEts.DEFAULTS, fading)).isEqualTo("ETS(A,Ad,N)");
    assertThat(form(new AutoEts(Criterion.AICC, false, false), fading)).isEqualTo("ETS(A,A,N)");
  }

  @Test
  void compoundsGrowthOnlyIfAllowed() {
    Series growing = Series.of(Histories.of(40, t -> Math.pow(1.08, t)), 1);
    AutoEts compounding = new AutoEts(Criterion.AICC, true, true);

    assertThat(form(AutoEts.DEFAULTS, growing)).isEqualTo("ETS(M,A,N)");
    assertThat(form(compounding, growing)).isEqualTo("ETS(M,M,N)");
    assertThat(compounding.fit(growing).forecast(10).mean()[9])
        .isCloseTo(Math.pow(1.08, 49), withinPercentage(3));
  }

  @Test
  void bicAsksMoreOfASeasonThanAic() {
    Random random = new Random(4);
    Series faint =
        Series.of(Histories.of(240, t -> Histories.month(t) / 12 + random.nextGaussian()), 12);

    assertThat(form(new AutoEts(Criterion.AIC, true, false), faint)).endsWith("A)");
    assertThat(form(new AutoEts(Criterion.BIC, true, false), faint)).endsWith("N)");
  }

  @Test
  void underTwoSeasonsAutoEtsDropsTheSeasonAndHoltWintersRefuses() {
    Series history = Series.of(Histories.sales(9, 1), 12);

    assertThat(form(AutoEts.DEFAULTS, history)).endsWith("N)");
    assertThatThrownBy(() -> new HoltWinters().fit(history))
        .isInstanceOf(CannotFitException.class)
        .hasMessage("needs 24 points for a season of 12, but has 9");
  }
}
