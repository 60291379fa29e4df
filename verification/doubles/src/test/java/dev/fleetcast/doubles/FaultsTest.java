package dev.fleetcast.doubles;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FaultsTest {
  private static List<Faults.Strike> schedule(long seed) {
    Faults faults = new Faults().random(seed, 0.3, 12);
    IntStream.range(0, 20).forEach(round -> Stream.of(Call.values()).forEach(faults::draw));
    return faults.struck();
  }

  @Test
  void aRandomScheduleIsBoundedAndFollowsItsSeed() {
    assertThat(schedule(1)).hasSize(12).isEqualTo(schedule(1)).isNotEqualTo(schedule(2));
  }

  @Test
  void aFaultMustSuitItsCall() {
    assertThatThrownBy(() -> new Faults().next(1, Call.OBJECT_GET, Fault.RST_STREAM))
        .hasMessageContaining("cannot strike");
  }
}
