package dev.fleetcast.models.naive;

import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.numeric.Sums;
import java.util.Map;

/** Forecasts the mean of the whole history. */
public record NaiveMean() implements Forecaster {
  @Override
  public FittedModel fit(Series history) {
    double[] values = history.scaledValues();
    double mean = Sums.mean(values, 0, values.length);
    return new NaiveFit(history, Sums.squaresAbout(values, mean), values.length, 1) {
      @Override
      double mean(int step) {
        return mean;
      }

      @Override
      double varianceRatio(int step) {
        return 1 + 1.0 / history.knownCount();
      }

      @Override
      FittedModel refitted(Series longer) {
        return fit(longer);
      }

      @Override
      void save(Map<String, Object> state) {
        state.put("mean", mean);
        state.put("known_periods", history.knownCount());
      }
    };
  }
}
