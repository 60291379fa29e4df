package dev.fleetcast.models.season;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.fleetcast.models.Histories;
import dev.fleetcast.models.Reference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StlTest {
  @ParameterizedTest
  @CsvSource({"12,plain", "8,plain", "36,plain", "12,robust", "8,robust", "36,robust"})
  void agreesWithStatsmodels(int period, String kind) {
    Reference expected = Reference.of("stl");
    double[] values = expected.values(period + ".y");
    Stl stl = new Stl(values.length, period, 11);

    Stl.Parts parts = kind.equals("robust") ? stl.robust(values) : stl.plain(values);

    String key = period + "." + kind;
    assertThat(parts.seasonal()).containsExactly(expected.values(key + ".seasonal"), within(1e-5));
    assertThat(parts.trend()).containsExactly(expected.values(key + ".trend"), within(1e-5));
  }

  @Test
  void aRobustFitLeavesAnOutlierInTheRemainder() {
    double[] values = Histories.sales(96, 1);
    values[50] += 500;

    double[] remainder = new Stl(96, 12, 11).robust(values).remainder(values);

    assertThat(remainder[50]).isCloseTo(500, within(15.0));
    assertThat(remainder[38]).isCloseTo(0, within(15.0));
  }
}
