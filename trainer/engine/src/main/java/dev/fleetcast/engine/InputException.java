package dev.fleetcast.engine;

/** A config or data fault that the user can fix. The message gives the cause, value and fix. */
public sealed class InputException extends RuntimeException permits DeniedException {
  private static final long serialVersionUID = 1L;

  public InputException(String message) {
    super(message);
  }

  public InputException(String message, Throwable cause) {
    super(message, cause);
  }
}
