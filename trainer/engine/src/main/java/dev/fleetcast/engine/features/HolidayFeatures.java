package dev.fleetcast.engine.features;

import dev.fleetcast.engine.calendar.Frequency;
import dev.fleetcast.engine.calendar.MonthStep;
import dev.fleetcast.engine.calendar.Periods.Period;
import dev.fleetcast.engine.config.HolidayWindow;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;

/** The drivers that holidays make. A holiday marks the period that contains it. */
final class HolidayFeatures {
  private static final String SOURCE = "holidays";

  private HolidayFeatures() {}

  static List<DateFeature> of(Holidays holidays, Frequency frequency, HolidayWindow window) {
    List<DateFeature> features = new ArrayList<>();
    features.add(
        new DateFeature(
            "is_holiday",
            SOURCE,
            0,
            period -> period.days().anyMatch(day -> !holidays.on(day).isEmpty()) ? 1 : 0));
    // Christmas is not Labor Day, so each has its own flag, unless that would only name a month.
    for (String name : frequency instanceof MonthStep ? holidays.roaming() : holidays.names()) {
      features.add(
          new DateFeature(
              "holiday_" + name,
              SOURCE,
              0,
              period -> period.days().anyMatch(day -> holidays.on(day).contains(name)) ? 1 : 0));
    }
    if (window.isOn() && window.daysBefore() > 0) {
      features.add(near("pre_holiday", holidays, window, 1, window.daysBefore()));
    }
    if (window.isOn() && window.daysAfter() > 0) {
      features.add(near("post_holiday", holidays, window, -1, window.daysAfter()));
    }
    return features;
  }

  /** The sum of the weights of a period's days, so that a window split over two is shared. */
  private static DateFeature near(
      String name, Holidays holidays, HolidayWindow window, int direction, int length) {
    return new DateFeature(
        name,
        "holiday_window",
        0,
        (Period period) -> {
          double sum = 0;
          for (LocalDate day : period.days().toList()) {
            int distance = holidays.distance(day, direction, length);
            sum += distance == 0 || distance > length ? 0 : window.weight(distance, length);
          }
          return sum;
        });
  }
}
