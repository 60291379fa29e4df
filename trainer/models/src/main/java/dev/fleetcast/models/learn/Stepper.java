package dev.fleetcast.models.learn;

import dev.fleetcast.models.Driver;
import dev.fleetcast.models.learn.Learner.Predictor;
import java.util.List;

/**
 * Forecasts from an origin, recursively or directly, on the series' scale.
 *
 * @param predictors one for each of the {@link Steps}' ranges, or one alone to be recursive
 * @param reach the last step that they were trained for
 */
record Stepper(Features features, List<Predictor> predictors, int reach) {
  /** A forecast may leave the history's range by as much again in this many steps, at most. */
  private static final int STEPS_TO_DOUBLE = 24;

  /** What drivers or other series may teach beyond that range: a factor of 20 on a log scale. */
  private static final double TAUGHT = 3;

  /** The recursive strategy writes its forecasts over the track's later periods. */
  double[] forecast(Track track, int origin, int horizon) {
    int[] places = features.places(track.series.history());
    double lowest = track.adjusted[0];
    double highest = lowest;
    for (int t = 1; t <= origin; t++) {
      lowest = track.adjusted[t] < lowest ? track.adjusted[t] : lowest;
      highest = track.adjusted[t] > highest ? track.adjusted[t] : highest;
    }
    double drift = (highest - lowest) / Math.min(STEPS_TO_DOUBLE, (origin + 1) / 2.0);
    boolean taught =
        features.global
            || features.inputs.stream().anyMatch(input -> input.role() != Driver.Role.CLOCK);
    double[] forecast = new double[horizon];
    float[] row = new float[features.columns.size()];
    for (int step = 1; step <= horizon; step++) {
      double slack = step * drift + (taught ? TAUGHT : 0);
      double value =
          features.direct
              ? predict(track, places, origin, step, row)
              : predict(track, places, origin + step - 1, 1, row);
      value = Math.max(lowest - slack, Math.min(highest + slack, value));
      if (!features.direct) {
        track.put(origin + step, value);
      }
      forecast[step - 1] = value + track.offset(origin + step);
    }
    return forecast;
  }

  /** The adjusted value, some steps after an origin. */
  double predict(Track track, int[] places, int origin, int step, float[] row) {
    features.fill(track, places, origin, step, row, 0);
    if (step > reach) {
      row[features.stepColumn()] = reach;
    }
    Predictor predictor = predictors.get(Steps.rangeOf(Math.min(step, reach)));
    return track.levels[origin] + features.unit * predictor.predict(row);
  }
}
