package dev.fleetcast.engine.grid;

import dev.fleetcast.models.Driver;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A series' covariates and calendar features on its grid. Positions count from its first value. */
public interface Covariates {
  /** For a series with none. */
  Covariates NONE = (from, to, end, roles) -> List.of();

  /**
   * The drivers of one fit, each with values for {@code [from, end)}.
   *
   * @param to the end of the history: from here on, only what is known ahead may be used
   * @param roles the only roles wanted
   */
  List<Driver> drivers(int from, int to, int end, Set<Driver.Role> roles);

  /**
   * These covariates for the series after some borrowed periods, from which positions then count.
   *
   * @param lent some covariates' values in those periods, by name, as {@link #column} gives them
   */
  default Covariates after(double[] borrowed, Map<String, double[]> lent) {
    return this;
  }

  /**
   * Each declared covariate's values for its first periods, NaN where there is none and with
   * categories as their codes. A static one has just one.
   */
  default double[][] columns(int periods) {
    return new double[0][];
  }

  /** Its floors and caps for {@code [from, to)}, or null if no column holds any. */
  default @Nullable Limits limits(int from, int to) {
    return null;
  }

  /** A covariate's values or codes in {@code [from, to)}, NaN where missing; a static has one. */
  default double[] column(String name, long from, long to) {
    throw new IllegalArgumentException("there is no covariate " + name);
  }

  /** The series' value of a static covariate as text, or null if it has none. */
  default @Nullable String staticText(String name) {
    return null;
  }
}
