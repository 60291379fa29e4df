package dev.fleetcast.models.auto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.fleetcast.models.Context;
import dev.fleetcast.models.Driver;
import dev.fleetcast.models.Histories;
import dev.fleetcast.models.Series;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EffectsTest {
  @ParameterizedTest
  @CsvSource({"0, 20", "1, 20", "-1, 0"})
  void anEffectAgainstItsConstraintIsLeftOut(int monotone, double effect) {
    Random random = new Random(5);
    double[] price = Histories.of(101, t -> t == 100 ? 1 : random.nextInt(2));
    double[] sales = Histories.of(100, t -> 100 + 20 * price[t] + random.nextGaussian());
    Driver driver = new Driver("price", "price", Driver.Role.FUTURE, 0, monotone, price);
    Series history = Series.of(sales, 1).with(new Context(List.of(), List.of(driver), 1, 1));

    assertThat(new Auto().fit(history).explain(1).orElseThrow().attributions().get("price"))
        .containsExactly(new double[] {effect}, within(1.0));
  }
}
