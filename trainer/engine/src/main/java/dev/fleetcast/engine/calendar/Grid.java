package dev.fleetcast.engine.calendar;

/** The times of one series' periods, numbered from 0 at its origin. */
public interface Grid {
  long timeAt(long index);

  /** The last period that starts at or before this time. */
  long floorIndex(long time);

  default boolean contains(long time) {
    return timeAt(floorIndex(time)) == time;
  }
}
