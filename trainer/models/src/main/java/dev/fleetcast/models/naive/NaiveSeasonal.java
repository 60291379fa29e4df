package dev.fleetcast.models.naive;

import dev.fleetcast.models.CannotFitException;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.Series;
import java.util.Arrays;
import java.util.Map;

/** Repeats the last season. */
public record NaiveSeasonal() implements Forecaster {
  @Override
  public FittedModel fit(Series history) {
    int period = history.seasonLength();
    CannotFitException.requirePoints(history, period, "a season of " + period);
    return repeatLast(period, history);
  }

  /** A random walk for each phase of the period. */
  static FittedModel repeatLast(int period, Series history) {
    double[] values = history.scaledValues();
    int lastSeason = values.length - period;
    return new NaiveFit(history, NaiveFit.squaredChanges(values, period, 0), lastSeason, 0) {
      @Override
      double mean(int step) {
        return values[lastSeason + (step - 1) % period];
      }

      @Override
      double varianceRatio(int step) {
        int seasonsAhead = (step - 1) / period + 1;
        return seasonsAhead;
      }

      @Override
      FittedModel refitted(Series longer) {
        return repeatLast(period, longer);
      }

      @Override
      void save(Map<String, Object> state) {
        state.put("season", Arrays.stream(values, lastSeason, values.length).boxed().toList());
      }
    };
  }
}
