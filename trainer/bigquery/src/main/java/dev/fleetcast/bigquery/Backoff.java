package dev.fleetcast.bigquery;

import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ThreadLocalRandom;

/** Pauses that double, with jitter so that the ranks of a job do not return together. */
final class Backoff {
  private static final long FIRST_MILLIS = 50;

  private final long longestMillis;
  private long nextMillis = FIRST_MILLIS;

  Backoff(Duration longest) {
    longestMillis = longest.toMillis();
  }

  void pause() {
    sleep(nextMillis + ThreadLocalRandom.current().nextLong(nextMillis / 2));
    nextMillis = Math.min(2 * nextMillis, Math.max(FIRST_MILLIS, longestMillis));
  }

  static void sleep(long millis) {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException();
    }
  }
}
