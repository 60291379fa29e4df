package dev.fleetcast.engine.summary;

import dev.fleetcast.engine.metrics.Errors;
import dev.fleetcast.engine.metrics.Metric;
import java.util.List;

/** A sum and its weight, so that chunks' means can be merged. */
public record Ratio(double sum, double weight) {
  public static final Ratio EMPTY = new Ratio(0, 0);

  /** One series' part in a fleet's score: WAPE is pooled, and any other is a mean over series. */
  public static Ratio of(Metric metric, List<Errors> folds) {
    if (metric != Metric.WAPE) {
      return of(metric.meanOf(folds));
    }
    Ratio pooled = EMPTY;
    for (Errors fold : folds) {
      pooled = pooled.plus(new Ratio(fold.sumOfAbsoluteErrors(), fold.sumOfAbsoluteActuals()));
    }
    return pooled;
  }

  /** One value of a mean; an undefined one is left out. */
  private static Ratio of(double value) {
    return Double.isNaN(value) ? EMPTY : new Ratio(value, 1);
  }

  public Ratio plus(Ratio other) {
    return new Ratio(sum + other.sum, weight + other.weight);
  }

  /** NaN if there is nothing to average. */
  public double value() {
    return weight == 0 ? Double.NaN : sum / weight;
  }
}
