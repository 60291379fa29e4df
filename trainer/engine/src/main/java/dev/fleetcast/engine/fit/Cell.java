package dev.fleetcast.engine.fit;

import dev.fleetcast.engine.backtest.Fold;
import dev.fleetcast.engine.metrics.Errors;
import java.util.List;

/**
 * One model's results on one series.
 *
 * @param backtests the folds that gave a forecast and had a known actual, oldest first
 * @param fits how many times the model was fitted
 */
public record Cell(String model, Outcome outcome, List<Backtest> backtests, int fits, long nanos) {
  /** One scored fold. */
  public record Backtest(Fold fold, Outcome.Forecasted forecast, Errors errors) {}

  public List<Errors> errors() {
    return backtests.stream().map(Backtest::errors).toList();
  }
}
