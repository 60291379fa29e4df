package dev.fleetcast.models;

import java.util.Optional;
import java.util.Set;

/**
 * A model's settings. Implementations are immutable records whose components are the parameters
 * that a config may set, so one instance serves every thread.
 */
public interface Forecaster {
  /**
   * Fits one series. The same history always gives the same bits, on any JVM and processor.
   *
   * @throws CannotFitException if this model does not suit the history
   */
  FittedModel fit(Series history);

  /** The drivers that it can use. It is given no others. */
  default Set<Driver.Role> takes() {
    return Set.of();
  }

  /** Why it can fit nothing on this machine, with the fix; empty if it can. It may load code. */
  default Optional<String> obstacle() {
    return Optional.empty();
  }
}
