package dev.fleetcast.bigquery;

import dev.fleetcast.engine.Backoff;
import java.io.IOException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.lang3.exception.ExceptionUtils;

/**
 * How long calls are repeated before their failure is reported.
 *
 * @param reply the wait for one answer
 * @param outage the wait for a service that is unavailable
 * @param congestion the wait for a rate or concurrency limit to pass
 */
public record Patience(Duration reply, Duration outage, Duration congestion) {
  public static final Patience RUN =
      new Patience(Duration.ofMinutes(1), Duration.ofMinutes(2), Duration.ofMinutes(30));

  /** A plan goes on without BigQuery, so it must learn soon that there is none. */
  public static final Patience PLAN =
      new Patience(Duration.ofSeconds(6), Duration.ofSeconds(1), Duration.ofSeconds(3));

  static final Duration LONGEST_PAUSE = Duration.ofSeconds(20);

  /** A call that is safe to repeat. */
  public interface Request<T> {
    T send() throws IOException;
  }

  /** Repeats a call while its failure may pass, and explains any other. */
  public <T> T call(Action action, Request<T> request) {
    return callUnless(Set.of(), action, request).orElseThrow();
  }

  /** The same, but empty if the call fails in one of the expected ways. */
  public <T> Optional<T> callUnless(Set<Failure.Kind> expected, Action action, Request<T> request) {
    Wait wait = begin(action);
    while (true) {
      try {
        return Optional.of(request.send());
      } catch (IOException | RuntimeException e) {
        Failure failure = Failure.of(e).orElseThrow(() -> ExceptionUtils.asRuntimeException(e));
        if (expected.contains(failure.kind())) {
          return Optional.empty();
        }
        wait.after(failure);
      }
    }
  }

  Wait begin(Action action) {
    return new Wait(this, action);
  }

  /** One stretch of failures. It is timed from the first, since the work before may be long. */
  static final class Wait {
    private final Patience patience;
    private final Action action;
    private final Backoff backoff = Backoff.retrying(LONGEST_PAUSE);
    private final Map<Failure.Kind, Long> sinceNanos = new EnumMap<>(Failure.Kind.class);

    private Wait(Patience patience, Action action) {
      this.patience = patience;
      this.action = action;
    }

    /** Pauses if another try is worth it, and otherwise throws. */
    void after(Failure failure) {
      long waited =
          System.nanoTime() - sinceNanos.computeIfAbsent(failure.kind(), kind -> System.nanoTime());
      Duration allowed =
          failure.kind() == Failure.Kind.BUSY ? patience.congestion : patience.outage;
      if (!failure.passes() || waited > allowed.toNanos()) {
        throw failure.explain(action);
      }
      backoff.pause();
    }
  }
}
