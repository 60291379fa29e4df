package dev.fleetcast.models.naive;

import dev.fleetcast.models.CannotFitException;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.Series;

/** Extends the line through the first and last values. */
public record NaiveDrift() implements Forecaster {
  @Override
  public FittedModel fit(Series history) {
    CannotFitException.requirePoints(history, 2, "a slope");
    double[] values = history.scaledValues();
    int changes = values.length - 1;
    double last = values[changes];
    double slope = (last - values[0]) / changes;
    return new NaiveFit(history, NaiveFit.squaredChanges(values, 1, slope), changes, 1) {
      @Override
      double mean(int step) {
        return last + slope * step;
      }

      @Override
      double varianceRatio(int step) {
        return step * (1 + (double) step / changes);
      }
    };
  }
}
