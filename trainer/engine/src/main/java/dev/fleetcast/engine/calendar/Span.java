package dev.fleetcast.engine.calendar;

/** The first and last time of a series, and how many different times it has. */
public record Span(long first, long last, long times) {
  /** The periods from first to last, both included. */
  public long periods(Frequency frequency) {
    return frequency.gridFrom(first).floorIndex(last) + 1;
  }

  /** Whether the series could lie on a grid of this frequency. */
  boolean fits(Frequency frequency) {
    return frequency.gridFrom(first).contains(last) && times <= periods(frequency);
  }
}
