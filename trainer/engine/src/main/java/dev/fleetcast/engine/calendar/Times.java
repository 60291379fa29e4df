package dev.fleetcast.engine.calendar;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;

/** Times are microseconds since 1970, in UTC or, for data that names no zone, in its own clock. */
public final class Times {
  public static final long SECOND = 1_000_000L;
  public static final long MINUTE = 60 * SECOND;
  public static final long HOUR = 60 * MINUTE;
  public static final long DAY = 24 * HOUR;
  public static final long WEEK = 7 * DAY;

  /** The last time that every registry can store. */
  public static final long LATEST = of(LocalDate.of(10_000, 1, 1)) - 1;

  private Times() {}

  public static long of(LocalDate date) {
    return date.toEpochDay() * DAY;
  }

  public static LocalDate date(long time) {
    return LocalDate.ofEpochDay(Math.floorDiv(time, DAY));
  }

  public static long now() {
    return ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
  }

  public static Instant instant(long time) {
    return Instant.EPOCH.plus(time, ChronoUnit.MICROS);
  }

  /** The date alone at midnight, else the date and time. */
  public static String format(long time) {
    long timeOfDay = Math.floorMod(time, DAY);
    return date(time) + (timeOfDay == 0 ? "" : " " + LocalTime.ofNanoOfDay(timeOfDay * 1000));
  }
}
