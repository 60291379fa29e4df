package dev.fleetcast.models.season;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.fleetcast.models.Histories;
import dev.fleetcast.models.Series;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DecompositionTest {
  @Test
  void separatesALineFromAnEvenOrOddSeason() {
    for (double[] offsets : new double[][] {{3, -1, -4, 2}, {5, -2, -3}}) {
      int period = offsets.length;
      Series history =
          Series.of(Histories.of(2 * period + 1, t -> 0.7 * t + offsets[t % period]), period);

      SeasonalPattern pattern = new Decomposition(history).additive();

      assertThat(Histories.of(period, t -> pattern.index(t) * history.scale()))
          .containsExactly(offsets, within(1e-9));
      assertThat(pattern.isSignificant()).isTrue();
    }
  }

  @Test
  void findsFactors() {
    Series history = Series.of(Histories.of(72, Histories::expectedSales), 12);

    assertThat(new Decomposition(history).multiplicative().indices())
        .containsExactly(Histories.of(12, t -> 1 + Histories.month(t) / 30), within(0.005));
  }

  @Test
  void findsASeasonInAboutATenthOfPureNoise() {
    Random random = new Random(5);
    int found = 0;
    for (int i = 0; i < 1000; i++) {
      Series noise = Series.of(Histories.of(60, t -> random.nextGaussian()), 12);
      found += new Decomposition(noise).additive().isSignificant() ? 1 : 0;
    }

    assertThat(found).isBetween(60, 140);
  }

  @Test
  void offersNoFactorsThatWouldBlowUpALateSpike() {
    double[] values = Histories.of(240, t -> t % 12 == 0 ? 300 : 1);
    assertThat(new Decomposition(Series.of(values, 12)).multiplicative()).isNotNull();

    values[239] = 300;
    assertThat(new Decomposition(Series.of(values, 12)).multiplicative()).isNull();
  }
}
