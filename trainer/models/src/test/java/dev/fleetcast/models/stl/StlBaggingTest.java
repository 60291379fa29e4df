package dev.fleetcast.models.stl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.fleetcast.models.Context;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.Histories;
import dev.fleetcast.models.Series;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class StlBaggingTest {
  private final Random random = new Random(1);
  private final double[] values =
      Histories.of(96, t -> 100 + Histories.month(t) + 0.5 * random.nextGaussian());

  private double[] forecast(Forecaster model, long seed) {
    Context context = new Context(List.of(), List.of(), 12, seed);
    return model.fit(Series.of(values, 12).with(context)).forecast(12).mean();
  }

  @Test
  void anOutlierDoesNotComeBackNextYear() {
    values[75] += 30;

    assertThat(forecast(StlBagging.DEFAULTS, 1))
        .containsExactly(Histories.of(12, step -> 100 + Histories.month(step)), within(1.0));
  }

  @Test
  void theSeedChoosesTheResamplesAndMattersLittle() {
    double[] first = forecast(StlBagging.DEFAULTS, 1);

    assertThat(forecast(StlBagging.DEFAULTS, 2))
        .isNotEqualTo(first)
        .containsExactly(first, within(0.1));
    assertThat(forecast(new StlBagging(0), 1)).isEqualTo(forecast(new StlBagging(0), 2));
  }
}
