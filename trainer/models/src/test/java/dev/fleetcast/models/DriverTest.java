package dev.fleetcast.models;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DriverTest {
  @Test
  void laterValuesAreHeldNearTheHistory() {
    double[] values = {10, 11, 10, 11, 50, 12, -50};

    assertThat(Driver.future("x", values).heldNear(4).values())
        .containsExactly(10, 11, 10, 11, 13, 12, 7);
    assertThat(values[4]).isEqualTo(50);
  }

  @Test
  void aTrendGoesOnUnheld() {
    double[] trend = Histories.of(100, t -> 5 + 3 * t);

    assertThat(Driver.future("x", trend).heldNear(4).values()).containsExactly(trend);
  }
}
