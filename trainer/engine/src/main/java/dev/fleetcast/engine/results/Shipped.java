package dev.fleetcast.engine.results;

import dev.fleetcast.engine.calibration.Level;
import dev.fleetcast.engine.draft.Trajectory;
import dev.fleetcast.engine.draft.Window;
import dev.fleetcast.engine.metrics.Errors;
import dev.fleetcast.engine.summary.Ratio;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One window's forecast as it is published.
 *
 * @param point what is published as {@code yhat}
 * @param centre the same, unless a service level has taken its place
 * @param adjusted the model's points shifted by its backtest errors, if a shift was in question
 * @param quantiles by probability, rising
 */
@SuppressWarnings("ArrayRecordComponent")
public record Shipped(
    Window window,
    Trajectory raw,
    double[] point,
    double[] centre,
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

  /**
   * How it did against a fold's actuals. Scoring a service level would reward falling short of it.
   */
  public Errors errors() {
    Errors errors = new Errors(window.history().scales());
    for (int step = 0; step < point.length; step++) {
      errors.add(window.actuals()[step], centre[step], lower[step], upper[step]);
    }
    return errors;
  }

  /** The share of a fold's known actuals that its points met. */
  Ratio served() {
    int met = 0;
    int known = 0;
    for (int step = 0; step < point.length; step++) {
      met += window.actuals()[step] <= point[step] ? 1 : 0;
      known += Double.isNaN(window.actuals()[step]) ? 0 : 1;
    }
    return new Ratio(met, known);
  }
}
