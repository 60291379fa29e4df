package dev.fleetcast.engine.calendar;

import java.time.LocalDate;

/**
 * A step of whole months.
 *
 * @param day the day of the month that the panel is dated on; a shorter month uses its last day
 */
public record MonthStep(int months, int day) implements Frequency {
  static final int MONTH_END = 31;
  private static final long TYPICAL_MONTH = 146_097 * Times.DAY / 4_800;

  /** The day that a date suggests by itself. */
  static int anchorOf(LocalDate date) {
    return date.getDayOfMonth() == date.lengthOfMonth() ? MONTH_END : date.getDayOfMonth();
  }

  static long monthNumber(LocalDate date) {
    return date.getYear() * 12L + date.getMonthValue() - 1;
  }

  boolean isAnchored(LocalDate date) {
    return date.getDayOfMonth() == Math.min(day, date.lengthOfMonth());
  }

  @Override
  public Grid gridFrom(long origin) {
    LocalDate date = Times.date(origin);
    int ownDay = isAnchored(date) ? day : anchorOf(date);
    return new MonthGrid(monthNumber(date), months, ownDay, Math.floorMod(origin, Times.DAY));
  }

  @Override
  public int seasonLength() {
    return 12 % months == 0 ? 12 / months : 1;
  }

  @Override
  public long typicalLength() {
    return months * TYPICAL_MONTH;
  }

  @Override
  public String code() {
    String step = months == 12 ? "Y" : months == 3 ? "Q" : months == 1 ? "M" : months + "M";
    return step + (day == 1 ? "S" : day == MONTH_END ? "E" : "");
  }

  private record MonthGrid(long originMonth, int months, int day, long timeOfDay) implements Grid {
    @Override
    public long timeAt(long index) {
      long month = originMonth + index * months;
      LocalDate first =
          LocalDate.of((int) Math.floorDiv(month, 12), Math.floorMod(month, 12) + 1, 1);
      return Times.of(first) + (Math.min(day, first.lengthOfMonth()) - 1) * Times.DAY + timeOfDay;
    }

    @Override
    public long floorIndex(long time) {
      long index = Math.floorDiv(monthNumber(Times.date(time)) - originMonth, months);
      return timeAt(index) > time ? index - 1 : index;
    }
  }
}
