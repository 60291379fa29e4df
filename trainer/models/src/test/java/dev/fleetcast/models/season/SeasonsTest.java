package dev.fleetcast.models.season;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.fleetcast.models.Context;
import dev.fleetcast.models.Histories;
import dev.fleetcast.models.Series;
import java.util.List;
import org.junit.jupiter.api.Test;

class SeasonsTest {
  private static List<Double> seasons(int length, int seasonLength, Double... cycles) {
    Context context = new Context(List.of(cycles), List.of(), 0, 0);
    return Seasons.of(Series.of(new double[length], seasonLength).with(context));
  }

  @Test
  void aCalendarCycleNeedsTwoOfItself() {
    assertThat(seasons(13, 7, 7.0, 365.25)).isEmpty();
    assertThat(seasons(729, 7, 7.0, 365.25)).containsExactly(7.0);
    assertThat(seasons(730, 7, 7.0, 365.25)).containsExactly(7.0, 365.25);
    assertThat(seasons(104, 52, 52.18)).containsExactly(52.18);
  }

  @Test
  void theUsersSeasonLengthOutranksTheCalendar() {
    assertThat(seasons(1000, 1, 7.0, 365.25)).isEmpty();
    assertThat(seasons(1000, 10, 7.0, 365.25)).containsExactly(10.0);
    assertThat(seasons(1000, 12)).containsExactly(12.0);
  }

  @Test
  void fourierTermsStayTrueOverALongHistory() {
    double[][] terms = Fourier.terms(365.25, 3, 40, 100_000);

    double[] expected = Histories.of(100_000, t -> Math.sin(6 * Math.PI * (t + 40) / 365.25));
    assertThat(terms[5]).containsExactly(expected, within(1e-9));
  }

  @Test
  void fourierTermsThatRepeatOthersAreLeftOut() {
    assertThat(Fourier.terms(12, 10, 5).length).isEqualTo(11);
    assertThat(Fourier.terms(7, 10, 5).length).isEqualTo(6);
  }
}
