package dev.fleetcast.models.spectrum;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Histories;
import dev.fleetcast.models.Series;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;

class FftTest {
  @Test
  void thePeriodogramIsThatOfTheDefinitionAtEveryLength() {
    Random random = new Random(1);
    for (int length = 1; length <= 90; length++) {
      double[] values = random.doubles(length).toArray();

      double[] expected = Histories.of(length / 2 + 1, turns -> power(values, turns));

      assertThat(Periodogram.of(values)).containsExactly(expected, within(1e-8));
    }
  }

  private static double power(double[] values, int turns) {
    double real = 0;
    double imaginary = 0;
    for (int t = 0; t < values.length; t++) {
      real += values[t] * Math.cos(2 * Math.PI * turns * t / values.length);
      imaginary += values[t] * Math.sin(2 * Math.PI * turns * t / values.length);
    }
    return real * real + imaginary * imaginary;
  }

  @Test
  void continuesALineAndASeasonWhateverPhaseTheHistoryEndsIn() {
    IntToDoubleFunction truth = t -> 50 + 0.5 * t + Histories.month(t);
    for (int length = 60; length < 72; length++) {
      int end = length;

      FittedModel fit = Fft.DEFAULTS.fit(Series.of(Histories.of(end, truth), 12));

      assertThat(fit.forecast(24).mean())
          .containsExactly(Histories.of(24, step -> truth.applyAsDouble(end + step)), within(1e-6));
      assertThat(fit.parameters()).containsEntry("strongest_period", 12.0);
    }
  }

  @Test
  void findsACycleThatItWasNotToldOfUnderACurvedTrend() {
    IntToDoubleFunction truth = t -> 0.01 * t * t + 5 * Math.cos(2 * Math.PI * t / 20 + 1);

    FittedModel fit = new Fft(2, 1).fit(Series.of(Histories.of(200, truth), 1));

    assertThat(fit.forecast(30).mean())
        .containsExactly(Histories.of(30, step -> truth.applyAsDouble(200 + step)), within(1e-6));
  }
}
