package dev.fleetcast.engine.results;

import dev.fleetcast.engine.calibration.Level;
import dev.fleetcast.engine.draft.Trajectory;
import dev.fleetcast.engine.draft.Window;
import dev.fleetcast.engine.metrics.Errors;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One window's forecast as it is published.
 *
 * @param adjusted the model's points shifted by its backtest errors, if a shift was in question
 * @param quantiles by probability, rising
 */
@SuppressWarnings("ArrayRecordComponent")
public record Shipped(
    Window window,
    Trajectory raw,
    double[] point,
    double @Nullable [] adjusted,
    double[] lower,
    double[] upper,
    Map<String, double[]> quantiles) {

  /** This forecast with other points, which the band widens to hold. */
  public Shipped withPoint(double[] other) {
    if (Arrays.equals(point, other)) {
      return this;
    }
    Map<String, double[]> held = new LinkedHashMap<>(quantiles);
    held.replaceAll((level, values) -> holding(other, values.clone(), Double.parseDouble(level)));
    return new Shipped(
        window,
        raw,
        other,
        adjusted,
        holding(other, lower.clone(), Level.LOWER.probability()),
        holding(other, upper.clone(), Level.UPPER.probability()),
        held);
  }

  /** Keeps a quantile at or beyond an end of the band on its side of the points, in place. */
  static double[] holding(double[] points, double[] held, double probability) {

    for (int step = 0; step < held.length; step++) {
      if (probability <= Level.LOWER.probability()) {
        held[step] = Math.min(held[step], points[step]);
      } else if (probability >= Level.UPPER.probability()) {
        held[step] = Math.max(held[step], points[step]);
      }
    }
    return held;
  }

  /** How it did against a fold's actuals. */
  public Errors errors() {
    Errors errors = new Errors(window.history().scales());
    for (int step = 0; step < point.length; step++) {
      errors.add(window.actuals()[step], point[step], lower[step], upper[step]);
    }
    return errors;
  }
}
