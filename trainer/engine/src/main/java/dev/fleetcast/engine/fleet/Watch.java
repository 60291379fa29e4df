package dev.fleetcast.engine.fleet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetcast.engine.store.RunStore;
import java.time.Duration;
import org.apache.commons.lang3.math.NumberUtils;

/**
 * Decides when another worker has stopped making progress. It uses only this machine's clock, and
 * treats a silent, a stalled and a never-started worker alike.
 */
final class Watch {
  static final Duration LONGEST_POLL = Duration.ofSeconds(5);

  private final RunStore store;
  private final String key;
  private final Duration patience;
  private long furthest;
  private long advancedAt = System.nanoTime();

  Watch(RunStore store, String key, Duration patience) {
    this.store = store;
    this.key = key;
    this.patience = patience;
  }

  /** Counts as progress, after which a restarted worker's lower counts are believed again. */
  void reset() {
    furthest = 0;
    advancedAt = System.nanoTime();
  }

  boolean hasStalled() {
    long progress =
        store.read(key).map(beat -> NumberUtils.toLong(new String(beat, UTF_8))).orElse(0L);
    // Only a new high counts, or a worker that crashes and restarts forever would look busy.
    if (progress > furthest) {
      furthest = progress;
      advancedAt = System.nanoTime();
    }
    return progress == Heartbeat.GAVE_UP || System.nanoTime() - advancedAt > patience.toNanos();
  }
}
