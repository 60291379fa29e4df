package dev.fleetcast.doubles.vertex;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Waits on a monitor that the caller holds, and that is notified of each change. */
final class Waiting {
  private Waiting() {}

  static void until(Object monitor, BooleanSupplier condition, Duration limit, String what) {
    long deadline = System.nanoTime() + limit.toNanos();
    try {
      while (!condition.getAsBoolean()) {
        if (System.nanoTime() >= deadline) {
          throw new IllegalStateException("Waited " + limit + " in vain for " + what);
        }
        TimeUnit.NANOSECONDS.timedWait(monitor, deadline - System.nanoTime());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted while waiting for " + what, e);
    }
  }
}
