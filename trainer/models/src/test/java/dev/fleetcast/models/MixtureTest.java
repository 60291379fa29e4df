package dev.fleetcast.models;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MixtureTest {
  private record Flat(double level, double score, double degreesOfFreedom)
      implements Mixture.Member {
    @Override
    public void project(double[] mean, double[] variance) {
      Arrays.fill(mean, level);
      Arrays.fill(variance, 1);
    }

    @Override
    public void describe(Map<String, Object> parameters) {
      parameters.put("level", level);
    }
  }

  @Test
  void weighsByScoreAndWidensWithDisagreement() {
    // Weights 1/4, 3/4 and none: mean 3, and variance 1 + 9/4 + 3/4 = 4.
    List<Flat> fits =
        List.of(new Flat(0, 2 * Math.log(3), 1e9), new Flat(4, 0, 1e9), new Flat(1000, 9, 1e9));
    Mixture mixture = new Mixture(fits, 1);

    Forecast forecast = mixture.forecast(1);
    assertThat(forecast.mean()[0]).isCloseTo(3, within(1e-12));
    assertThat(forecast.upper()[0]).isCloseTo(3 + 2 * 1.281552, within(1e-5));
    assertThat(mixture.parameters()).containsEntry("level", 4.0);
    assertThat((double) mixture.parameters().get("weight")).isCloseTo(0.75, within(1e-12));
  }

  @Test
  void theBandFollowsTablesOfStudentsT() {
    Map<Integer, Double> table = Map.of(2, 1.8856, 5, 1.4759, 30, 1.3104);

    table.forEach(
        (freedom, quantile) ->
            assertThat(new Mixture(List.of(new Flat(0, 0, freedom)), 1).forecast(1).lower()[0])
                .isCloseTo(-quantile, within(0.002 * quantile)));
  }
}
