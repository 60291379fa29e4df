package dev.fleetcast.models;

import java.util.Set;

/**
 * One column beside a series. It is finite for every period of the history and of the {@link
 * Context#horizon}, and holds nothing that was unknown when the history ended.
 *
 * @param name what explanations call it, such as {@code price} or {@code price_lag_7}
 * @param source the covariate or calendar feature that it was made from
 * @param levels 0 for a number; else its values are codes below this, the same in every series
 * @param monotone 1 if a larger value must not lower the forecast, -1 if it must not raise it
 * @param values from the history's first period on; a static driver has just one
 */
@SuppressWarnings("ArrayRecordComponent")
public record Driver(
    String name, String source, Role role, int levels, int monotone, double[] values) {
  /** Where a driver comes from. */
  public enum Role {
    /** A covariate that is known ahead, or a lag of one. */
    FUTURE,
    /** A lag of a covariate that is known only up to the history's end. */
    PAST,
    /** A covariate with one value a series. */
    STATIC,
    /** A configured holiday, Fourier term, count of trading days or level shift. */
    CALENDAR,
    /** A period's place in the day, week or year, for models with no seasons of their own. */
    CLOCK
  }

  /** The roles that a regression on one series can use. */
  public static final Set<Role> REGRESSORS = Set.of(Role.FUTURE, Role.PAST, Role.CALENDAR);

  /** In ranges of its history, how far beyond that history a number's effect is believed. */
  private static final double REACH = 2;

  /** A number that is known ahead. */
  public static Driver future(String name, double[] values) {
    return new Driver(name, name, Role.FUTURE, 0, 0, values);
  }

  /** Its value in a period, counted from the history's first. */
  public double value(int index) {
    return values[role == Role.STATIC ? 0 : index];
  }

  /**
   * This driver with its later values held near those of the history. An effect learned from a
   * change of one cent is mostly noise, which a change of fifty would multiply. The room grows with
   * the step, so that a steady trend stays inside it.
   *
   * @param periods the history's length
   */
  public Driver heldNear(int periods) {
    if (levels > 0 || values.length <= periods) {
      return this;
    }
    double least = values[0];
    double most = least;
    for (int t = 1; t < periods; t++) {
      least = values[t] < least ? values[t] : least;
      most = values[t] > most ? values[t] : most;
    }
    double[] held = values;
    for (int t = periods; t < values.length; t++) {
      double room = (most - least) * REACH * t / periods;
      if (values[t] < least - room || values[t] > most + room) {
        held = held == values ? values.clone() : held;
        held[t] = values[t] < least ? least - room : most + room;
      }
    }
    return new Driver(name, source, role, levels, monotone, held);
  }
}
