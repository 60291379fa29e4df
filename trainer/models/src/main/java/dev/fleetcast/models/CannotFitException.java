package dev.fleetcast.models;

/** A model does not suit a series. It is routine across a fleet, so it has no stack trace. */
public final class CannotFitException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** The message follows the model's name: "needs 24 points for a season of 12, but has 9". */
  public CannotFitException(String message) {
    super(message, null, false, false);
  }

  /** Throws unless the history has {@code needed} points for the purpose, such as "a slope". */
  public static void requirePoints(Series history, long needed, String purpose) {
    if (history.length() < needed) {
      throw new CannotFitException(
          "needs " + needed + " points for " + purpose + ", but has " + history.length());
    }
  }
}
