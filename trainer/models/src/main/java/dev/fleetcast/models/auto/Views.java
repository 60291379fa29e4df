package dev.fleetcast.models.auto;

import dev.fleetcast.models.Series;
import java.util.Arrays;
import java.util.List;

/** Other ways to look at a history. Its unknown values stay unknown. */
final class Views {
  private Views() {}

  static Series withSeason(Series history, int seasonLength) {
    return Series.of(known(history, 0), seasonLength);
  }

  /** At least its last so many periods. */
  static Series last(Series history, int periods) {
    int from = Math.max(0, history.length() - periods);
    while (!history.isKnown(from)) {
      from--;
    }
    return from == 0
        ? history
        : Series.of(known(history, from), history.seasonLength())
            .with(history.context().withDrivers(List.of()));
  }

  /** Other finite values for the same periods, on the same calendar and with no drivers. */
  static Series of(Series history, double[] values) {
    return history
        .part(values, history.seasonLength())
        .with(history.context().withDrivers(List.of()));
  }

  /** The logarithms of its scaled values. */
  static double[] logs(Series history) {
    double[] logs = history.scaledValues();
    Arrays.setAll(logs, t -> StrictMath.log(logs[t]));
    return logs;
  }

  private static double[] known(Series history, int from) {
    double[] values = new double[history.length() - from];
    for (int t = 0; t < values.length; t++) {
      values[t] = history.isKnown(from + t) ? history.value(from + t) : Double.NaN;
    }
    return values;
  }
}
