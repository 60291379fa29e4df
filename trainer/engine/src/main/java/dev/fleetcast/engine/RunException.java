package dev.fleetcast.engine;

/** A foreseen failure that is not the input's fault. The message says what to do next. */
public final class RunException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public RunException(String message) {
    super(message);
  }

  public RunException(String message, Throwable cause) {
    super(message, cause);
  }
}
