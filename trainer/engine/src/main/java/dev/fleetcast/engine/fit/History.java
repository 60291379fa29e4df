package dev.fleetcast.engine.fit;

import dev.fleetcast.engine.Text;
import dev.fleetcast.engine.backtest.Fold;
import dev.fleetcast.models.Bridge;
import dev.fleetcast.models.CannotFitException;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecast;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.Series;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The stretch of a series that one fit may see, and the steps wanted from it. */
public final class History {
  /** A forecast this many ranges outside the history, in its first history-length, is wild. */
  private static final double WILD_RANGES = 10;

  private final Series series;
  private final int skipped;
  private final int horizon;
  private final double least;
  private final double most;

  private History(Series series, int skipped, int horizon, double least, double most) {
    this.series = series;
    this.skipped = skipped;
    this.horizon = horizon;
    this.least = least;
    this.most = most;
  }

  /**
   * The history of one fold, or null if it has no known value. Unknown values are bridged from this
   * stretch alone, so nothing after the cutoff can reach the fit.
   */
  static @Nullable History of(double[] values, Fold fold, int seasonLength, Bridge bridge) {
    int first = fold.trainFrom();
    int end = fold.trainTo();
    while (first < end && Double.isNaN(values[first])) {
      first++;
    }
    while (first < end && Double.isNaN(values[end - 1])) {
      end--;
    }
    if (first == end) {
      return null;
    }
    double least = values[first];
    double most = values[first];
    for (int t = first; t < end; t++) {
      if (values[t] < least) {
        least = values[t];
      } else if (values[t] > most) {
        most = values[t];
      }
    }
    Series series = Series.of(values, first, end, seasonLength, bridge);
    return new History(
        series, fold.scoreFrom() - end, fold.scoreTo() - fold.scoreFrom(), least, most);
  }

  Series series() {
    return series;
  }

  /**
   * Fits a model and keeps the wanted steps, floored at zero if the history never was negative.
   *
   * @throws CannotFitException if the model cannot fit, or its forecast cannot be trusted
   */
  Outcome.Forecasted forecast(Forecaster forecaster, Outcome.@Nullable Fallback fallback) {
    FittedModel model = forecaster.fit(series);
    int steps = skipped + horizon;
    Forecast all = model.forecast(steps);
    double[] raw = Arrays.copyOfRange(all.mean(), skipped, steps);
    double floor = least >= 0 ? 0 : Double.NEGATIVE_INFINITY;
    double reach =
        WILD_RANGES
            * Math.max(most - least, Math.max(most, -least))
            * (1 + (double) steps / series.length());
    Forecast bounded = new Forecast(new double[horizon], new double[horizon], new double[horizon]);
    for (int step = 0; step < horizon; step++) {
      double lower = all.lower()[skipped + step];
      double upper = all.upper()[skipped + step];
      if (!(Double.isFinite(lower)
          && lower <= raw[step]
          && raw[step] <= upper
          && Double.isFinite(upper))) {
        throw new CannotFitException("gave a forecast or band that is not finite and ordered");
      }
      if (raw[step] > most + reach || raw[step] < least - reach) {
        throw new CannotFitException(
            Text.format(
                "forecast %.4g for a history between %.4g and %.4g", raw[step], least, most));
      }
      bounded.mean()[step] = Math.max(floor, raw[step]);
      bounded.lower()[step] = Math.max(floor, lower);
      bounded.upper()[step] = Math.max(floor, upper);
    }
    return new Outcome.Forecasted(raw, bounded, model, fallback);
  }
}
