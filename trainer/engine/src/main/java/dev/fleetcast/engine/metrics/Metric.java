package dev.fleetcast.engine.metrics;

import dev.fleetcast.engine.Json;
import java.util.List;

/** The backtest metrics, in the order of their columns. */
public enum Metric {
  MAE,
  RMSE,
  MSE,
  MAPE,
  SMAPE,
  WAPE,
  MASE,
  RMSSE,
  BIAS,
  COVERAGE,
  PINBALL,
  MASE_SEASONAL,
  MAAPE,
  INTERVAL_SCORE,
  INTERVAL_WIDTH,
  OPE,
  RMSLE,
  MSSE,
  MSIS,
  R2,
  CV;

  public static final List<Metric> ALL = List.of(values());

  private final String column = Json.name(this);

  public String column() {
    return column;
  }

  /** The metric on one fold, or NaN where it is undefined. */
  public double of(Errors e) {
    double value =
        switch (this) {
          case MAE -> e.absolute / e.points;
          case RMSE -> Math.sqrt(MSE.of(e));
          case MSE -> e.squared / e.points;
          case MAPE -> e.relative / e.points;
          case SMAPE -> e.symmetric / e.points;
          case WAPE -> e.absolute / e.absoluteActuals;
          case MASE -> MAE.of(e) / e.scales.meanAbsoluteChange();
          case RMSSE -> Math.sqrt(MSSE.of(e));
          case BIAS -> e.signed / e.points;
          case COVERAGE -> e.covered / e.points;
          case PINBALL -> e.pinball / e.points;
          case MASE_SEASONAL -> MAE.of(e) / e.scales.meanSeasonalChange();
          case MAAPE -> e.arctangent / e.points;
          case INTERVAL_SCORE -> (e.width + e.outside / Errors.TAIL) / e.points;
          case INTERVAL_WIDTH -> e.width / e.points;
          case OPE -> Math.abs(e.signed / e.actuals);
          case RMSLE -> Math.sqrt(e.squaredLog / e.points);
          case MSSE -> MSE.of(e) / e.scales.meanSquaredChange();
          case MSIS -> INTERVAL_SCORE.of(e) / e.scales.meanSeasonalChange();
          case R2 -> 1 - e.squared / e.actualDeviations;
          case CV -> RMSE.of(e) / (e.actuals / e.points);
        };
    return Double.isFinite(value) ? value : Double.NaN;
  }

  /** The mean over the folds where the metric is defined, or NaN. */
  public double meanOf(List<Errors> folds) {
    double sum = 0;
    int defined = 0;
    for (Errors fold : folds) {
      double value = of(fold);
      if (!Double.isNaN(value)) {
        sum += value;
        defined++;
      }
    }
    return sum / defined;
  }

  /** Orders values from best to worst; an undefined one is worst. */
  public double loss(double value) {
    if (Double.isNaN(value)) {
      return Double.POSITIVE_INFINITY;
    }
    return switch (this) {
      // Distance from the nominal level, or the widest band would always win.
      case COVERAGE -> Math.abs(value - (1 - 2 * Errors.TAIL));
      case R2 -> 1 - value;
      case BIAS, CV -> Math.abs(value);
      default -> value;
    };
  }
}
