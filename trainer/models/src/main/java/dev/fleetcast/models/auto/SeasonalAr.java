package dev.fleetcast.models.auto;

import dev.fleetcast.models.Band;
import dev.fleetcast.models.CannotFitException;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecast;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.numeric.Sums;
import dev.fleetcast.models.season.Seasons;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** An autoregression on the last two periods and on those around each season's last cycles. */
final class SeasonalAr implements FittedModel {
  /** With no shrinking, it takes this many rows a lag to be worth a vote. */
  private static final int ROWS_PER_LAG = 20;

  /** The share of the history that the longest lag may use up. */
  private static final double LONGEST_LAG = 0.4;

  private final Autoregression fit;
  private final double centre;
  private final double scale;

  SeasonalAr(Series history) {
    int[] lags = lagsOf(history);
    CannotFitException.requirePoints(
        history,
        lags[lags.length - 1] + (long) ROWS_PER_LAG * Math.max(10, lags.length),
        "its lags");
    double[] values = history.scaledValues();
    centre = Sums.mean(values, 0, values.length);
    scale = history.scale();
    Arrays.setAll(values, t -> values[t] - centre);
    fit = new Autoregression(history, values, lags, 0);
  }

  private static int[] lagsOf(Series history) {
    Set<Integer> lags = new TreeSet<>(List.of(1, 2));
    int cycles = 3;
    for (double season : Seasons.of(history)) {
      int period = (int) Math.round(season);
      for (int cycle = 1;
          cycle <= cycles && (double) cycle * period < LONGEST_LAG * history.length();
          cycle++) {
        lags.addAll(
            cycle == 1
                ? List.of(period - 1, period, period + 1, period + 2)
                : List.of(cycle * period, cycle * period + 1));
      }
      cycles = 2;
    }
    return lags.stream().mapToInt(Integer::intValue).toArray();
  }

  @Override
  public Forecast forecast(int horizon) {
    double[] mean = fit.ahead(horizon);
    Arrays.setAll(mean, step -> mean[step] + centre);
    return Band.around(mean, fit.variances(fit.echoes(horizon)), fit.degreesOfFreedom(), scale);
  }

  @Override
  public Map<String, Object> parameters() {
    return new TreeMap<>(Map.of("centre", centre, "scale", scale));
  }

  @Override
  public Map<String, Object> state() {
    Map<String, Object> state = fit.state();
    state.putAll(parameters());
    return state;
  }
}
