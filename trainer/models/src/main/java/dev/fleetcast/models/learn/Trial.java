package dev.fleetcast.models.learn;

import java.util.ArrayList;
import java.util.List;

/**
 * A pilot model on the periods of one series that it never saw.
 *
 * @param track the series under a baseline that was fitted before those periods
 * @param departures from that baseline, as the pilot predicts them a step ahead
 */
@SuppressWarnings("ArrayRecordComponent")
record Trial(Stepper pilot, Track track, double[] departures) {
  /** Before any evidence, a learner deserves this share, give or take the doubt. */
  private static final double USUAL_TRUST = 0.4;

  private static final double DOUBT = 0.3;

  /** In units of the noise; one wild period must not set the band. */
  private static final double LARGEST_ERROR = 30;

  static Trial of(Stepper pilot, Scaled series, int cut) {
    Track track = Track.over(series, cut);
    int[] places = pilot.features().places(series.history());
    float[] row = new float[pilot.features().columns.size()];
    double[] departures = new double[series.length() - cut];
    for (int t = cut; t < series.length(); t++) {
      departures[t - cut] = pilot.predict(track, places, t - 1, 1, row) - track.levels[t - 1];
    }
    return new Trial(pilot, track, departures);
  }

  /** The share of the predicted departures that came true, from 0 to 1. */
  static double trust(List<Trial> trials) {
    double predicted = 0;
    double joint = 0;
    double actual = 0;
    int count = 0;
    for (Trial trial : trials) {
      Track track = trial.track;
      int cut = track.baseline.periods();
      double unit = trial.pilot.features().unit(track);
      for (int t = cut; t < track.series.length(); t++) {
        if (track.series.history().isKnown(t)) {
          double departure = bounded(trial.departures[t - cut] / unit);
          double surprise = bounded(track.surprise(t) / unit);
          predicted += departure * departure;
          joint += departure * surprise;
          actual += surprise * surprise;
          count++;
        }
      }
    }
    if (predicted == 0) {
      return USUAL_TRUST;
    }
    double noise =
        count < 2 ? actual : Math.max(0, actual - joint * joint / predicted) / (count - 1);
    double weight = noise / (DOUBT * DOUBT);
    return Math.max(0, Math.min(1, (joint + weight * USUAL_TRUST) / (predicted + weight)));
  }

  /** Forecasts from up to {@code origins} origins. That uses the track up. */
  Spread.Errors errors(double trust, int horizon, int origins) {
    Scaled series = track.series;
    int cut = track.baseline.periods();
    int held = series.length() - cut;
    Stepper trusted = pilot.trusted(trust);
    double share = trusted.share(track);
    Track whole = Track.over(series, series.length());
    double noise = Math.max(1e-12, pilot.features().unit(whole));
    int count = 0;
    double first = 0;
    double paired = 0;
    for (int t = cut; t < series.length(); t++) {
      if (series.history().isKnown(t)) {
        count++;
        first += size(track.surprise(t) - share * departures[t - cut], noise);
        paired += size(whole.surprise(t), noise);
      }
    }
    List<double[]> later = new ArrayList<>();
    // From the last origin back, since a forecast writes over what follows its own.
    for (int i = Math.min(origins, held) - 1; i >= 0; i--) {
      int origin = cut - 1 + i * held / Math.min(origins, held);
      double[] forecast =
          trusted.forecast(track, origin, Math.min(horizon, series.length() - 1 - origin));
      for (int step = 2; step <= forecast.length; step++) {
        if (series.history().isKnown(origin + step)) {
          double error = size(series.values()[origin + step] - forecast[step - 1], noise);
          later.add(new double[] {Spread.variancePerStep(whole) * (step - 1), error});
        }
      }
    }
    return new Spread.Errors(count, first, paired, later);
  }

  private static double bounded(double error) {
    return Math.max(-LARGEST_ERROR, Math.min(LARGEST_ERROR, error));
  }

  private static double size(double error, double noise) {
    return Math.min(LARGEST_ERROR, Math.abs(error) / noise);
  }
}
