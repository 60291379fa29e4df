package dev.fleetcast.models.naive;

import dev.fleetcast.models.CannotFitException;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.Series;
import java.util.Map;

/** Extends the line through the first and last values. */
public record NaiveDrift() implements Forecaster {
  @Override
  public FittedModel fit(Series history) {
    CannotFitException.requirePoints(history, 2, "a slope");
    double[] values = history.scaledValues();
    int changes = values.length - 1;
    return along(history, values, (values[changes] - values[0]) / changes, changes);
  }

  /** Goes on from the last value at a slope that was measured over a number of changes. */
  private static FittedModel along(Series history, double[] values, double slope, int changes) {
    double last = values[values.length - 1];
    return new NaiveFit(history, NaiveFit.squaredChanges(values, 1, slope), values.length - 1, 1) {
      @Override
      double mean(int step) {
        return last + slope * step;
      }

      @Override
      double varianceRatio(int step) {
        return step * (1 + (double) step / changes);
      }

      @Override
      FittedModel refitted(Series longer) {
        double rescaled = slope * (history.scale() / longer.scale());
        return along(longer, longer.scaledValues(), rescaled, changes);
      }

      @Override
      void save(Map<String, Object> state) {
        state.put("last", last);
        state.put("slope", slope);
        state.put("changes", changes);
      }
    };
  }
}
