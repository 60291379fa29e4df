package dev.fleetcast.models;

import static java.lang.Double.NaN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;

class SeriesTest {
  private static double[] bridged(double[] values, int seasonLength, Bridge bridge) {
    Series series = Series.of(values, 0, values.length, seasonLength, bridge);
    return Histories.of(series.length(), series::value);
  }

  @Test
  void copiesItsRangeAndLeavesTheInputAlone() {
    double[] values = {NaN, 1, NaN, 3, 9};
    Series series = Series.of(values, 1, 4, 1, Bridge.LINEAR);
    values[1] = 100;

    assertThat(Histories.of(series.length(), series::value)).containsExactly(1, 2, 3);
    assertThat(series.knownCount()).isEqualTo(2);
    assertThat(values[2]).isNaN();
  }

  @Test
  void bridgesByTheChosenRule() {
    double[] values = {2, NaN, NaN, 8, NaN, 4};

    assertThat(bridged(values, 2, Bridge.LINEAR)).containsExactly(2, 4, 6, 8, 6, 4);
    assertThat(bridged(values, 2, Bridge.CARRY_FORWARD)).containsExactly(2, 2, 2, 8, 8, 4);
  }

  @Test
  void seasonalBridgeIsLinearWithoutTwoSeasons() {
    double[] values = {2, NaN, NaN, 8, NaN, 4};

    assertThat(bridged(values, 1, Bridge.SEASONAL)).containsExactly(2, 4, 6, 8, 6, 4);
    assertThat(bridged(values, 4, Bridge.SEASONAL)).containsExactly(2, 4, 6, 8, 6, 4);
  }

  @Test
  void seasonalBridgeRestoresAMissingPeak() {
    double[] truth = Histories.of(60, t -> 50 + 0.5 * t + Histories.month(t));
    double[] gappy = Histories.of(60, t -> t >= 27 && t <= 31 ? NaN : truth[t]);

    assertThat(bridged(gappy, 12, Bridge.SEASONAL)).containsExactly(truth, within(0.05));
  }

  @Test
  void aPhaseThatIsNeverKnownIsInterpolated() {
    double[] values = Histories.of(40, t -> t % 4 == 1 ? NaN : 10 + t % 4);

    assertThat(bridged(values, 4, Bridge.SEASONAL)[21]).isCloseTo(11, within(1e-9));
  }

  @Test
  void bridgingStaysWithinTheKnownRange() {
    double[] values = {9, 0, 9, 0, 9, 0, 1, NaN, 1, 0, 9, 0};

    assertThat(bridged(values, 2, Bridge.SEASONAL)[7]).isZero();
  }

  @Test
  void bridgesBetweenTheLargestDoubles() {
    double[] values = {-Double.MAX_VALUE, NaN, Double.MAX_VALUE};

    assertThat(bridged(values, 1, Bridge.LINEAR)[1]).isZero();
  }

  @Test
  void refusesWhatNoModelCouldUse() {
    for (double[] values : new double[][] {{}, {NaN, 1}, {1, NaN}}) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> Series.of(values, 1))
          .withMessageContaining("known value");
    }
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Series.of(new double[] {1, Double.NEGATIVE_INFINITY, 2}, 1))
        .withMessageContaining("finite");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Series.of(new double[] {1}, 0))
        .withMessage("season_length must be at least 1, but is 0");
  }
}
