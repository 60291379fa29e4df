package dev.fleetcast.engine.results;

import dev.fleetcast.engine.draft.Trajectory;
import dev.fleetcast.engine.draft.Window;
import dev.fleetcast.engine.metrics.Errors;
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

  /** How it did against a fold's actuals. */
  public Errors errors() {
    Errors errors = new Errors(window.history().scales());
    for (int step = 0; step < point.length; step++) {
      errors.add(window.actuals()[step], point[step], lower[step], upper[step]);
    }
    return errors;
  }
}
