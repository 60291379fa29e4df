package dev.fleetcast.models.stl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import dev.fleetcast.models.Context;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Histories;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.numeric.Sums;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;

class MstlTest {
  private static final int HOURS = 1000;
  private static final int WEEK = 168;

  private static double load(int t) {
    return 100 + 10 * Math.sin(2 * Math.PI * t / 24) - (t % WEEK >= 120 ? 20 : 0);
  }

  private static Series noisy(int length, IntToDoubleFunction mean, int season, Double... cycles) {
    Random random = new Random(1);
    double[] values = Histories.of(length, t -> mean.applyAsDouble(t) + random.nextGaussian());
    return Series.of(values, season).with(new Context(List.of(cycles), List.of(), 0, 0));
  }

  @Test
  void findsTheDayAndTheWeekInHourlyData() {
    FittedModel fit = Mstl.DEFAULTS.fit(noisy(HOURS, MstlTest::load, 24, 24.0, 168.0, 8766.0));

    assertThat(fit.parameters()).containsEntry("periods", "[24, 168]");
    assertThat(fit.forecast(WEEK).mean())
        .containsExactly(Histories.of(WEEK, step -> load(HOURS + step)), within(2.5));
  }

  @Test
  void periodsOverrideTheCalendar() {
    Mstl model = new Mstl(List.of(WEEK, 24, 600));

    assertThat(model.fit(noisy(HOURS, MstlTest::load, 1)).parameters())
        .containsEntry("periods", "[24, 168]");
  }

  @Test
  void aYearlySeasonDoesNotRepeatTheNoiseOfFourYears() {
    IntToDoubleFunction year = t -> 50 + 5 * Math.sin(2 * Math.PI * t / 365.25);

    double[] mean = Mstl.DEFAULTS.fit(noisy(1461, year, 7, 7.0, 365.25)).forecast(365).mean();

    // Plain STL would be out by a half, as a root mean square.
    double[] errors = Histories.of(365, step -> mean[step] - year.applyAsDouble(1461 + step));
    assertThat(Math.sqrt(Sums.squaresAbout(errors, 0) / 365)).isLessThan(0.25);
  }

  @Test
  void refusesAPeriodOfOne() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Mstl(List.of(7, 1)))
        .withMessageContaining("periods");
  }
}
