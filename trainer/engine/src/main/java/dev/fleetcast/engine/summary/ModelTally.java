package dev.fleetcast.engine.summary;

import dev.fleetcast.engine.fit.Cell;
import dev.fleetcast.engine.fit.Outcome;
import dev.fleetcast.engine.metrics.Errors;
import dev.fleetcast.engine.metrics.Metric;
import java.util.List;

/**
 * One model's results over some series, in a form that can be merged.
 *
 * @param decision the decision metric: pooled if it is WAPE, else a mean over series
 * @param wape absolute errors over absolute actuals, pooled
 */
public record ModelTally(
    long scored, long fallbacks, Ratio decision, Ratio wape, Ratio seasonalMase, Ratio coverage) {

  static ModelTally of(Cell cell, Metric decisionMetric) {
    List<Errors> folds = cell.errors();
    Ratio wape = Ratio.EMPTY;
    for (Errors fold : folds) {
      wape = wape.plus(new Ratio(fold.sumOfAbsoluteErrors(), fold.sumOfAbsoluteActuals()));
    }
    boolean fellBack = cell.outcome() instanceof Outcome.Forecasted made && made.fallback() != null;
    return new ModelTally(
        folds.isEmpty() ? 0 : 1,
        fellBack ? 1 : 0,
        decisionMetric == Metric.WAPE ? wape : Ratio.of(decisionMetric.meanOf(folds)),
        wape,
        Ratio.of(Metric.MASE_SEASONAL.meanOf(folds)),
        Ratio.of(Metric.COVERAGE.meanOf(folds)));
  }

  /** The scored series that the decision metric's mean leaves out. Pooling leaves out none. */
  public long undefinedDecision(Metric decisionMetric) {
    return decisionMetric == Metric.WAPE ? 0 : scored - (long) decision.weight();
  }

  public long undefinedSeasonalMase() {
    return scored - (long) seasonalMase.weight();
  }

  ModelTally plus(ModelTally other) {
    return new ModelTally(
        scored + other.scored,
        fallbacks + other.fallbacks,
        decision.plus(other.decision),
        wape.plus(other.wape),
        seasonalMase.plus(other.seasonalMase),
        coverage.plus(other.coverage));
  }
}
