package dev.fleetcast.cloud.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetcast.engine.Text;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Counts what really happened, so that a fault that never fires cannot pass for one survived. */
final class Census {
  static final String TAKEOVER = "takeover by rank 0";
  static final String FIRST_TIME = "published at the first attempt";
  static final String RERUN = "published by a rerun";

  private final Map<String, Integer> counts = new TreeMap<>();

  synchronized void count(Object event) {
    counts.merge(event.toString(), 1, Integer::sum);
  }

  synchronized void assertSaw(List<?> events) {
    assertThat(counts.keySet()).containsAll(events.stream().map(Object::toString).toList());
  }

  @Override
  public synchronized String toString() {
    return counts.entrySet().stream()
        .map(entry -> Text.format("%6d  %s%n", entry.getValue(), entry.getKey()))
        .collect(Collectors.joining());
  }
}
