package dev.fleetcast.engine.summary;

import dev.fleetcast.engine.metrics.Errors;
import dev.fleetcast.engine.metrics.Metric;
import java.util.List;

/**
 * One model's backtest scores over some series, in a form that can be merged.
 *
 * @param decision the decision metric: pooled if it is WAPE, else a mean over series
 * @param naive the same for seasonal naive, on the same series and dates
 * @param wape absolute errors over absolute actuals, pooled
 */
public record Scores(
    long series, Ratio decision, Ratio naive, Ratio wape, Ratio seasonalMase, Ratio coverage) {
  private static final Scores NONE =
      new Scores(0, Ratio.EMPTY, Ratio.EMPTY, Ratio.EMPTY, Ratio.EMPTY, Ratio.EMPTY);

  /** One series' scores, from its errors and seasonal naive's in the same folds. */
  public static Scores of(List<Errors> folds, List<Errors> naive, Metric decisionMetric) {
    if (folds.isEmpty()) {
      return NONE;
    }
    return new Scores(
        1,
        Ratio.of(decisionMetric, folds),
        Ratio.of(decisionMetric, naive),
        Ratio.of(Metric.WAPE, folds),
        Ratio.of(Metric.MASE_SEASONAL, folds),
        Ratio.of(Metric.COVERAGE, folds));
  }

  /** The share of seasonal naive's loss that the model saves; not finite if that is undefined. */
  public double gain(Metric decisionMetric) {
    return 1 - decisionMetric.loss(decision.value()) / decisionMetric.loss(naive.value());
  }

  /** The scored series that the decision metric's mean leaves out. Pooling leaves out none. */
  public long undefinedDecision(Metric decisionMetric) {
    return decisionMetric == Metric.WAPE ? 0 : series - (long) decision.weight();
  }

  public long undefinedSeasonalMase() {
    return series - (long) seasonalMase.weight();
  }

  Scores plus(Scores other) {
    return new Scores(
        series + other.series,
        decision.plus(other.decision),
        naive.plus(other.naive),
        wape.plus(other.wape),
        seasonalMase.plus(other.seasonalMase),
        coverage.plus(other.coverage));
  }
}
