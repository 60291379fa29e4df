package dev.fleetcast.engine.results;

import dev.fleetcast.engine.config.OutputConfig;
import dev.fleetcast.engine.config.OutputConfig.Rounding;
import dev.fleetcast.engine.draft.Window;
import dev.fleetcast.engine.grid.Limits;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What may be published in one window: its floors and caps, and whole numbers if asked for. */
public final class Bounds {
  /** A sum that is whole but for rounding error must not be pushed to the next number. */
  private static final double SLACK = 1e-9;

  private final double floor;
  private final double cap;
  private final @Nullable Limits limits;
  private final Rounding rounding;

  public Bounds(OutputConfig config, Window window) {
    cap = Objects.requireNonNullElse(config.cap(), Double.MAX_VALUE);
    floor =
        Objects.requireNonNullElse(
            config.floor(), window.history().neverNegative() ? 0 : -Double.MAX_VALUE);
    limits = window.limits();
    rounding = config.integerRounding();
  }

  /** Bounds and rounds point forecasts, in place. */
  public double[] points(double[] values) {
    if (rounding != Rounding.CUMULATIVE_ROUND) {
      return quantiles(values);
    }
    double owed = 0;
    for (int step = 0; step < values.length; step++) {
      double wanted = clamp(values[step], step) + owed;
      values[step] = whole(wanted, step);
      owed = wanted - values[step];
    }
    return values;
  }

  /** Bounds and rounds each step by itself, in place. */
  public double[] quantiles(double[] values) {
    for (int step = 0; step < values.length; step++) {
      values[step] =
          rounding == Rounding.NONE ? clamp(values[step], step) : whole(values[step], step);
    }
    return values;
  }

  /** The nearest value between a step's floor and cap. */
  public double clamp(double value, int step) {
    return Math.min(cap(step), Math.max(floor(step), value));
  }

  private double whole(double value, int step) {
    return wholeBetween(rounded(value, rounding), floor(step), cap(step));
  }

  /** Up, down, or else to the nearest. */
  public static double rounded(double value, Rounding rounding) {
    return switch (rounding) {
      case CEIL -> Math.ceil(value - SLACK);
      case FLOOR -> Math.floor(value + SLACK);
      default -> Math.floor(value + 0.5);
    };
  }

  /** Keeps a value between the outermost whole numbers that a floor and a cap allow. */
  public static double wholeBetween(double value, double floor, double cap) {
    // Adding zero turns -0 into 0.
    return Math.min(Math.floor(cap), Math.max(Math.ceil(floor), value)) + 0.0;
  }

  public double floor(int step) {
    return limits != null && limits.floors()[step] > floor ? limits.floors()[step] : floor;
  }

  public double cap(int step) {
    return limits != null && limits.caps()[step] < cap ? limits.caps()[step] : cap;
  }
}
