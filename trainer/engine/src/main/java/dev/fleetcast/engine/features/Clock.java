package dev.fleetcast.engine.features;

import dev.fleetcast.engine.calendar.Frequency;
import dev.fleetcast.engine.calendar.MonthStep;
import dev.fleetcast.engine.calendar.Periods.Period;
import dev.fleetcast.engine.calendar.Times;
import java.time.temporal.IsoFields;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** A period's place in the day, week, month and year, as far as it varies at a frequency. */
final class Clock {
  private Clock() {}

  static List<DateFeature> features(Frequency frequency) {
    long step = frequency.typicalLength();
    List<DateFeature> features = new ArrayList<>();
    if (step < Times.HOUR) {
      features.add(feature("minute_of_day", 0, Period::minuteOfDay));
    }
    if (step < Times.DAY) {
      features.add(feature("hour_of_day", 24, period -> Math.floorDiv(period.minuteOfDay(), 60)));
    }
    if (step < Times.WEEK) {
      features.add(
          feature("day_of_week", 7, period -> period.first().getDayOfWeek().getValue() - 1));
      features.add(feature("day_of_month", 0, period -> period.first().getDayOfMonth()));
      features.add(feature("day_of_year", 0, period -> period.first().getDayOfYear()));
    } else if (!(frequency instanceof MonthStep)) {
      features.add(
          feature(
              "week_of_year", 0, period -> period.middle().get(IsoFields.WEEK_OF_WEEK_BASED_YEAR)));
    }
    if (!(frequency instanceof MonthStep monthly && monthly.months() == 12)) {
      features.add(feature("month", 12, period -> period.middle().getMonthValue() - 1));
    }
    return features;
  }

  private static DateFeature feature(String name, int levels, ToDoubleFunction<Period> value) {
    return new DateFeature(name, name, levels, value);
  }
}
