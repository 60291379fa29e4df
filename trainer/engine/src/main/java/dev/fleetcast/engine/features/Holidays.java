package dev.fleetcast.engine.features;

import de.focus_shift.jollyday.core.CalendarHierarchy;
import de.focus_shift.jollyday.core.Holiday;
import de.focus_shift.jollyday.core.HolidayManager;
import de.focus_shift.jollyday.core.HolidayType;
import de.focus_shift.jollyday.core.ManagerParameters;
import de.focus_shift.jollyday.core.parser.functions.CalculateGregorianEasterSunday;
import dev.fleetcast.engine.InputException;
import dev.fleetcast.engine.Text;
import dev.fleetcast.engine.calendar.Periods.Period;
import dev.fleetcast.engine.config.FeaturesConfig;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The holidays of some countries or regions. The only class that loads Jollyday. */
final class Holidays {
  private final List<String> places;
  private final boolean marksDaysOff;
  private final Map<LocalDate, Set<String>> byDay = new HashMap<>();
  private final Set<LocalDate> daysOff = new HashSet<>();
  private final Map<String, Set<Month>> monthsByName = new TreeMap<>();

  /** Knows the years of these periods, those between, and one more on each side. */
  Holidays(List<String> places, Period firstPeriod, Period lastPeriod) {
    this.places = places;
    LocalDate first = firstPeriod.first();
    LocalDate last = lastPeriod.last();
    // A Monday off for Christmas must not make a second Christmas week.
    marksDaysOff = first.equals(firstPeriod.last());
    for (String place : places) {
      if (place.equalsIgnoreCase(FeaturesConfig.EASTER)) {
        for (int year = first.getYear() - 1; year <= last.getYear() + 1; year++) {
          mark(new CalculateGregorianEasterSunday().apply(Year.of(year)), FeaturesConfig.EASTER);
        }
        continue;
      }
      String[] path = place.toLowerCase(Locale.ROOT).split("-", -1);
      String[] region = Arrays.copyOfRange(path, 1, path.length);
      HolidayManager manager = open(place, path[0], region);
      for (int year = first.getYear() - 1; year <= last.getYear() + 1; year++) {
        Set<Holiday> found = holidaysOf(manager, place, year, region);
        if (found.isEmpty() && year == last.getYear()) {
          throw refusal(place, "its calendar has no holiday in " + year);
        }
        found.forEach(this::add);
      }
    }
  }

  private static HolidayManager open(String place, String country, String[] region) {
    Set<String> countries = new TreeSet<>(HolidayManager.getSupportedCalendarCodes());
    if (countries.stream().noneMatch(country::equalsIgnoreCase)) {
      throw refusal(place, "calendars exist only for " + upper(countries));
    }
    HolidayManager manager;
    try {
      manager = HolidayManager.getInstance(ManagerParameters.create(country));
    } catch (RuntimeException e) {
      throw refusal(place, "its calendar cannot be loaded (" + e.getMessage() + ")");
    }
    CalendarHierarchy level = manager.getCalendarHierarchy();
    for (String part : region) {
      Map<String, CalendarHierarchy> parts = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
      parts.putAll(level.getChildren());
      level = parts.get(part);
      if (level == null) {
        throw refusal(
            place,
            parts.isEmpty() ? "it has no such region" : "its regions are " + upper(parts.keySet()));
      }
    }
    return manager;
  }

  private static Set<Holiday> holidaysOf(
      HolidayManager manager, String place, int year, String[] region) {
    try {
      return manager.getHolidays(Year.of(year), region);
    } catch (RuntimeException e) {
      throw refusal(place, "its calendar does not work for " + year + " (" + e.getMessage() + ")");
    }
  }

  private void add(Holiday holiday) {
    String key = holiday.getPropertiesKey();
    String name = key.substring(key.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
    if (holiday.getType() != HolidayType.OBSERVANCE) {
      mark(holiday.getActualDate(), name);
      daysOff.add(holiday.getDate());
      if (marksDaysOff) {
        mark(holiday.getDate(), name);
      }
    }
  }

  private void mark(LocalDate day, String name) {
    daysOff.add(day);
    byDay.computeIfAbsent(day, unused -> new TreeSet<>()).add(name);
    monthsByName.computeIfAbsent(name, unused -> EnumSet.noneOf(Month.class)).add(day.getMonth());
  }

  /** Whether a day is a holiday, or is given for one that fell on a weekend. */
  boolean isDayOff(LocalDate day) {
    return daysOff.contains(day);
  }

  private static String upper(Set<String> codes) {
    return String.join(", ", codes).toUpperCase(Locale.ROOT);
  }

  private static InputException refusal(String place, String why) {
    return new InputException(
        Text.format(
            "features.holidays has %s, but %s. Correct the code, or give the holidays as a column in features.future_covariates.",
            Text.quote(place), why));
  }

  /** The names of a day's holidays. */
  Set<String> on(LocalDate day) {
    return byDay.getOrDefault(day, Set.of());
  }

  /** The days to the nearest holiday in a direction (1 or -1), or more than {@code most}. */
  int distance(LocalDate day, int direction, int most) {
    int distance = 0;
    while (distance <= most && on(day.plusDays((long) direction * distance)).isEmpty()) {
      distance++;
    }
    return distance;
  }

  List<String> names() {
    return List.copyOf(monthsByName.keySet());
  }

  /** Those that are not always in the same month. */
  List<String> roaming() {
    return monthsByName.entrySet().stream()
        .filter(holiday -> holiday.getValue().size() > 1)
        .map(Map.Entry::getKey)
        .toList();
  }

  /** Calendars differ in what they count, so a run says what it got. */
  String describe() {
    return Text.format(
        "The holidays of %s are %s.", String.join(", ", places), String.join(", ", names()));
  }
}
