package dev.fleetcast.engine.fleet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetcast.engine.store.RunStore;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.math.NumberUtils;

/**
 * Decides when another worker has stopped making progress. It uses only this machine's clock, and
 * treats a silent, a stalled and a never-started worker alike.
 */
final class Watch {
  private static final long SHORTEST_PAUSE_MILLIS = 50;
  private static final long LONGEST_PAUSE_MILLIS = 5_000;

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

  /** Sleeps for a tenth of the wait so far: short waits end promptly and long ones cost little. */
  static void pause(long waitingSinceNanos) {
    long tenth = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - waitingSinceNanos) / 10;
    try {
      Thread.sleep(Math.max(SHORTEST_PAUSE_MILLIS, Math.min(LONGEST_PAUSE_MILLIS, tenth)));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException();
    }
  }
}
