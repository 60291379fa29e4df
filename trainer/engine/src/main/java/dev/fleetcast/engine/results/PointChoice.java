package dev.fleetcast.engine.results;

import dev.fleetcast.engine.Json;
import dev.fleetcast.engine.config.OutputConfig.PointForecast;
import dev.fleetcast.engine.config.RunConfig;
import dev.fleetcast.engine.metrics.Metric;
import java.util.Map;
import java.util.Set;

/**
 * Whether a model's published points are its own, or shifted by its backtest errors.
 *
 * @param shift the shift that fills {@code yhat_adjusted}; {@code RAW} for none
 * @param decision the {@code point_forecast_decision} column
 * @param margin the share of the loss that the shift saved in folds that had no part in it, or NaN
 */
public record PointChoice(PointForecast shift, boolean shipsShift, String decision, double margin) {
  /** Fewer folds cannot tell a lasting bias from one unusual spell. */
  private static final int LEAST_FOLDS = 3;

  private static final Set<Metric> SQUARED =
      Set.of(Metric.RMSE, Metric.MSE, Metric.RMSSE, Metric.MSSE, Metric.R2, Metric.CV, Metric.BIAS);

  /** What the config settles by itself. */
  static PointChoice of(RunConfig config) {
    PointForecast asked = config.output().pointForecast();
    if (!config.backtest().enabled()) {
      return new PointChoice(
          PointForecast.RAW,
          false,
          asked == PointForecast.AUTO ? "auto-no-backtest" : "configured",
          Double.NaN);
    }
    PointForecast suited =
        SQUARED.contains(config.backtest().decisionMetric())
            ? PointForecast.MEAN
            : PointForecast.MEDIAN;
    return switch (asked) {
      case RAW -> new PointChoice(suited, false, "configured", Double.NaN);
      case MEAN, MEDIAN -> new PointChoice(asked, true, "configured", Double.NaN);
      case AUTO -> new PointChoice(suited, false, "auto-few-folds", Double.NaN);
    };
  }

  /** This choice with the shift shipped, to see how it would have done. */
  PointChoice shifted() {
    return new PointChoice(shift, true, decision, margin);
  }

  /** Whether there can be enough folds, beyond the oldest, for the backtest to decide. */
  static boolean isOpen(RunConfig config) {
    return config.output().pointForecast() == PointForecast.AUTO
        && config.backtest().enabled()
        && config.backtest().nFolds() > LEAST_FOLDS;
  }

  /** Ships the shift if it won most of the folds, and overall. Losses are by fold id. */
  PointChoice decided(Map<Integer, Double> rawLosses, Map<Integer, Double> shiftedLosses) {
    int folds = 0;
    int wins = 0;
    double raw = 0;
    double shifted = 0;
    for (Map.Entry<Integer, Double> fold : rawLosses.entrySet()) {
      double own = fold.getValue();
      double other = shiftedLosses.getOrDefault(fold.getKey(), own);
      // A fold with no errors before it has no shift, and so no say.
      if (other != own && Double.isFinite(own + other)) {
        folds++;
        wins += other < own ? 1 : 0;
        raw += own;
        shifted += other;
      }
    }
    if (folds < LEAST_FOLDS) {
      return this;
    }
    boolean won = 2 * wins > folds && shifted < raw;
    return new PointChoice(shift, won, won ? "auto-corrected" : "auto-raw", 1 - shifted / raw);
  }

  /** The {@code point_forecast_source} column. */
  String source() {
    return Json.name(shipsShift ? shift : PointForecast.RAW);
  }
}
