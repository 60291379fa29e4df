package dev.fleetcast.engine.fleet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetcast.engine.Workers;
import dev.fleetcast.engine.store.RunStore;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** Tells other workers how far this one has got, by rewriting one key in the store. */
public final class Heartbeat implements AutoCloseable {
  /** The progress of a worker that has failed, so that nobody waits for it. */
  static final long GAVE_UP = -1;

  private static final int BEATS_BEFORE_TAKEOVER = 10;

  private final RunStore store;
  private final String key;
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();

  /**
   * Starts beating.
   *
   * @param progress a count that grows only while work gets done
   * @param patience how long others wait for it to grow
   */
  @SuppressWarnings("FutureReturnValueIgnored") // A beat never throws.
  public Heartbeat(RunStore store, String key, Duration patience, LongSupplier progress) {
    this.store = store;
    this.key = key;
    long period = patience.dividedBy(BEATS_BEFORE_TAKEOVER).toMillis();
    timer.scheduleWithFixedDelay(
        () -> beat(progress.getAsLong()), 0, period, TimeUnit.MILLISECONDS);
  }

  private void beat(long progress) {
    try {
      store.put(key, Long.toString(progress).getBytes(UTF_8));
    } catch (RuntimeException missed) {
      // At worst another worker repeats this one's work, which is harmless.
      return;
    }
  }

  /** Does work. If it fails, whoever waits for this worker goes ahead at once. */
  public <T> T during(Supplier<T> work) {
    try {
      return work.get();
    } catch (RuntimeException failure) {
      close();
      beat(GAVE_UP);
      throw failure;
    }
  }

  @Override
  public void close() {
    Workers.stop(timer);
  }
}
