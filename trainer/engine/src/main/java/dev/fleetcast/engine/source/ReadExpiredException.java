package dev.fleetcast.engine.source;

import dev.fleetcast.engine.RunException;
import dev.fleetcast.engine.Text;
import java.util.function.Supplier;

/**
 * A read that cannot go on, though its snapshot can still be read. A new read deals the rows in
 * another order, so the caller must drop what it got and start again.
 */
public final class ReadExpiredException extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final int MOST_READS = 5;

  public ReadExpiredException(String message) {
    super(message);
  }

  /** Repeats work that keeps nothing of an expired read, a bounded number of times. */
  public static <T> T restarting(Supplier<T> work) {
    for (int reads = 1; ; reads++) {
      try {
        return work.get();
      } catch (ReadExpiredException e) {
        if (reads == MOST_READS) {
          throw new RunException(
              Text.format(
                  "Reading the source expired %d times: %s. Use more workers, so that each reads"
                      + " less, and run again.",
                  reads, e.getMessage()),
              e);
        }
      }
    }
  }
}
