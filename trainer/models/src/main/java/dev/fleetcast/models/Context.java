package dev.fleetcast.models;

import java.util.List;

/**
 * What a model may know of a series besides its values.
 *
 * @param cycles the calendar's cycles in periods, shortest first: 7 and 365.25 for daily data
 * @param drivers only those of the roles that the model {@link Forecaster#takes}
 * @param horizon the most steps that will be asked for, or 0 if that is not known
 * @param seed for anything random
 */
public record Context(List<Double> cycles, List<Driver> drivers, int horizon, long seed) {
  /** For a series that stands alone. */
  public static final Context NONE = new Context(List.of(), List.of(), 0, 0);

  /** This context with other drivers. */
  public Context withDrivers(List<Driver> others) {
    return new Context(cycles, others, horizon, seed);
  }
}
