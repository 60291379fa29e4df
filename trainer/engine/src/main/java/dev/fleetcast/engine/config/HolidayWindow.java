package dev.fleetcast.engine.config;

import static java.util.Objects.requireNonNullElse;

import dev.fleetcast.models.Description;
import org.jspecify.annotations.Nullable;

/** The {@code features.holiday_window} section: the days around a holiday. */
public record HolidayWindow(
    @Description("Adds the drivers pre_holiday and post_holiday. If unset, any other key does.")
        @Nullable Boolean enabled,
    @Description("Days before a holiday that it affects; 7 if unset.")
        @Nullable Integer preHolidayDays,
    @Description("Days after a holiday that it affects; 3 if unset.")
        @Nullable Integer postHolidayDays,
    @Description("How the effect fades with the distance; linear if unset.")
        @Nullable Kernel kernel) {

  static final HolidayWindow DEFAULTS = new HolidayWindow(null, null, null, null);

  private static final int MOST_DAYS = 90;

  /** The weight of a day in the window. */
  public enum Kernel {
    /** 1 next to the holiday, falling in equal steps. */
    LINEAR,
    /** 1 throughout. */
    FLAT
  }

  public HolidayWindow {
    Checks.range("features.holiday_window.pre_holiday_days", preHolidayDays, 0, MOST_DAYS);
    Checks.range("features.holiday_window.post_holiday_days", postHolidayDays, 0, MOST_DAYS);
  }

  public boolean isOn() {
    return enabled != null ? enabled : !equals(DEFAULTS);
  }

  public int daysBefore() {
    return requireNonNullElse(preHolidayDays, 7);
  }

  public int daysAfter() {
    return requireNonNullElse(postHolidayDays, 3);
  }

  /** The weight of a day this far from the holiday, from 1 to the window's length. */
  public double weight(int distance, int length) {
    return kernel == Kernel.FLAT ? 1 : (length + 1.0 - distance) / length;
  }
}
