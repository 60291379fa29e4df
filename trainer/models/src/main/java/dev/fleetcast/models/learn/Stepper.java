package dev.fleetcast.models.learn;

import dev.fleetcast.models.learn.Learner.Predictor;
import java.util.NavigableMap;

/**
 * Forecasts from an origin, recursively or directly, on the series' scale.
 *
 * @param predictors by the last step that each serves; the recursive strategy has just one
 * @param trust the share of their departure from the baseline that is kept
 */
record Stepper(Features features, NavigableMap<Integer, Predictor> predictors, double trust) {
  /** A forecast may leave the history's range by as much again in this many steps, at most. */
  private static final int STEPS_TO_DOUBLE = 24;

  /** What other series may teach beyond that range: a factor of 20 on a log scale. */
  private static final double TAUGHT = 3;

  private static final double HALF_GROWN = 30;

  Stepper trusted(double share) {
    return new Stepper(features, predictors, share);
  }

  /** The recursive strategy writes its forecasts over the track's later periods. */
  double[] forecast(Track track, int origin, int horizon) {
    int[] places = features.places(track.series.history());
    double lowest = track.adjusted[0];
    double highest = lowest;
    for (int t = 1; t <= origin; t++) {
      lowest = track.adjusted[t] < lowest ? track.adjusted[t] : lowest;
      highest = track.adjusted[t] > highest ? track.adjusted[t] : highest;
    }
    double pace = 1 / Math.min(STEPS_TO_DOUBLE, (origin + 1) / 2.0);
    double taught = features.global ? TAUGHT : 0;
    boolean log = track.series.scale().log();
    double rise = log ? -StrictMath.expm1(lowest - highest) : highest - lowest;
    double[] forecast = new double[horizon];
    float[] row = new float[features.columns.size()];
    for (int step = 1; step <= horizon; step++) {

      double value =
          features.direct
              ? predict(track, places, origin, step, row)
              : predict(track, places, origin + step - 1, 1, row);
      if (value > highest + taught) {
        // The limit is a straight line in the series' own units, so growth cannot compound.
        double room = step * pace * rise;
        value = Math.min(value, highest + taught + (log ? StrictMath.log1p(room) : room));
      }
      value = Math.max(value, lowest - taught - step * pace * (highest - lowest));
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
    int reach = predictors.lastKey();
    if (step > reach) {
      row[features.stepColumn()] = reach;
    }
    Predictor predictor = predictors.ceilingEntry(Math.min(step, reach)).getValue();
    return track.levels[origin] + share(track) * features.unit(track) * predictor.predict(row);
  }

  /** Trust is measured on old series. A young one has little but the fleet to go by. */
  double share(Track track) {
    double youth = features.global ? HALF_GROWN / (HALF_GROWN + track.baseline.periods()) : 0;
    return trust + (1 - trust) * youth;
  }
}
