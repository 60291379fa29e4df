package dev.fleetcast.models.arima;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Histories;
import dev.fleetcast.models.Series;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ArimaTest {
  private static final List<Integer> NO_SEASON = List.of(0, 0, 0);

  private final Random random = new Random(3);

  private double[] autoregression(int length, double first, double second, double push) {
    double[] values = new double[length];
    for (int t = 2; t < length; t++) {
      values[t] = push + first * values[t - 1] + second * values[t - 2] + random.nextGaussian();
    }
    return values;
  }

  @Test
  void forecastsAnAutoregressionAsItsTrueCoefficientsDo() {
    double[] values = autoregression(800, 1.2, -0.6, 0);
    values[799] = 4;

    FittedModel fit = AutoArima.DEFAULTS.fit(Series.of(values, 1));

    double next = 1.2 * values[799] - 0.6 * values[798];
    assertThat(fit.forecast(2).mean())
        .containsExactly(new double[] {next, 1.2 * next - 0.6 * values[799]}, within(0.4));
    assertThat(fit.parameters()).containsEntry("constant", "mean");
  }

  @Test
  void aRandomWalkDriftsUnlessThatIsForbidden() {
    Series walk = Series.of(autoregression(200, 1, 0, 0.5), 1);

    FittedModel drifting = AutoArima.DEFAULTS.fit(walk);
    FittedModel flat = new AutoArima(0, 0, 1, 0, 0, 0, true, false).fit(walk);

    double[] mean = drifting.forecast(21).mean();
    assertThat((mean[20] - mean[0]) / 20).isCloseTo(0.5, within(0.15));
    assertThat(flat.parameters()).containsEntry("order", "(0,1,0)");
    assertThat(flat.forecast(21).mean()).containsOnly(walk.value(199));
  }

  @Test
  void aStrongSeasonIsDifferencedUnlessSeasonsAreOff() {
    Series sales = Series.of(Histories.sales(96, 1), 12);

    FittedModel fit = AutoArima.DEFAULTS.fit(sales);
    FittedModel plain = new AutoArima(3, 3, 2, 1, 1, 1, false, true).fit(sales);

    assertThat((String) fit.parameters().get("order")).matches("\\(.*\\)\\(.,1,.\\)\\[12]");
    assertThat(fit.forecast(12).mean())
        .containsExactly(
            Histories.of(12, step -> Histories.expectedSales(96 + step)), within(20.0));
    assertThat((String) plain.parameters().get("order")).doesNotContain("[12]");
  }

  @Test
  void gapsDoNotPassForAutocorrelation() {
    double[] values = autoregression(1200, 0.3, 0, 0);
    double[] gappy =
        Histories.of(1200, t -> t % 1199 > 0 && random.nextBoolean() ? Double.NaN : values[t]);
    Series history = Series.of(gappy, 1);
    Sarimax model = new Sarimax(List.of(1, 0, 0), NO_SEASON);

    FittedModel fit = model.fit(history);
    FittedModel bridged = model.fit(Series.of(Histories.of(1200, history::value), 1));

    assertThat((Double) bridged.parameters().get("ar1")).isGreaterThan(0.55);
    assertThat((Double) fit.parameters().get("ar1")).isCloseTo(0.3, within(0.1));
  }

  @Test
  void aCurveThatAsksForManyUnitRootsIsStillForecast() {
    Series cubic = Series.of(Histories.of(31, t -> t * t * t), 1);

    FittedModel fit = new Sarimax(List.of(5, 0, 2), NO_SEASON).fit(cubic);

    assertThat(fit.forecast(1).upper()[0]).isCloseTo(31 * 31 * 31, within(300.0));
  }

  @Test
  void noiselessCubicsOfAnyLengthAreFollowed() {
    for (int length = 90; length < 120; length++) {
      double unit = length;
      Series cubic = Series.of(Histories.of(length, t -> t / unit * (t / unit) * (t / unit)), 1);

      assertThat(AutoArima.DEFAULTS.fit(cubic).forecast(1).upper()[0]).isCloseTo(1, within(0.01));
    }
  }

  @Test
  void aNamedSeasonOutranksTheSeriesOwn() {
    Series history = Series.of(Histories.sales(60, 1), 1);

    FittedModel named = new Sarimax(List.of(0, 1, 1), List.of(0, 1, 1, 12)).fit(history);

    assertThat(named.parameters()).containsEntry("order", "(0,1,1)(0,1,1)[12]");
    assertThat(Sarimax.DEFAULTS.fit(history).parameters()).containsEntry("order", "(1,1,1)");
  }

  @Test
  void theSavedStateGivesTheNextForecast() {
    FittedModel fit = Sarimax.DEFAULTS.fit(Series.of(Histories.sales(60, 1), 12));

    Map<?, ?> member = (Map<?, ?>) ((List<?>) fit.state().get("members")).get(0);

    double first = (Double) ((List<?>) member.get("state")).get(0);
    assertThat((first + (Double) member.get("offset")) * (Double) fit.state().get("scale"))
        .isCloseTo(fit.forecast(1).mean()[0], within(1e-9));
  }

  @Test
  void badOrdersAreRefusedWithTheirRange() {
    for (List<Integer> order :
        List.of(List.of(1, 1), List.of(1, 3, 1), List.of(-1, 0, 0), Arrays.asList(1, null, 1))) {
      assertThatThrownBy(() -> new Sarimax(order, NO_SEASON))
          .hasMessageStartingWith("order must be [p, d, q]")
          .hasMessageEndingWith("but is " + order);
    }
    assertThatThrownBy(() -> new Sarimax(NO_SEASON, List.of(0, 1, 1, 365)))
        .hasMessageContaining("leave m out for a longer season");
    assertThatThrownBy(() -> new AutoArima(3, 3, 3, 1, 1, 1, true, true))
        .hasMessage("max_d must be from 0 to 2, but is 3");
  }
}
