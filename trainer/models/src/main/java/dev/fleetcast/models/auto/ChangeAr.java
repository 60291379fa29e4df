package dev.fleetcast.models.auto;

import dev.fleetcast.models.Band;
import dev.fleetcast.models.CannotFitException;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecast;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.season.Decomposition;
import dev.fleetcast.models.season.SeasonalPattern;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * A shrunken autoregression on the changes of the seasonally adjusted values. It errs unlike the
 * smoothing models, which is what a pool wants of it.
 */
final class ChangeAr implements FittedModel {
  private static final int MOST_LAGS = 13;
  private static final int UNSEASONAL_LAGS = 3;
  private static final double RIDGE = 6;

  private final Series history;
  private final SeasonalPattern pattern;
  private final Autoregression fit;
  private final double level;

  ChangeAr(Decomposition parts) {
    history = parts.history();
    CannotFitException.requirePoints(history, 8, "its lags");
    pattern =
        Objects.requireNonNullElse(
            parts.multiplicative(),
            Objects.requireNonNullElse(parts.additive(), SeasonalPattern.NONE));
    double[] adjusted = pattern.removeFrom(parts.values());
    double[] changes = new double[adjusted.length - 1];
    Arrays.setAll(changes, t -> adjusted[t + 1] - adjusted[t]);
    int wanted =
        history.seasonLength() == 1
            ? UNSEASONAL_LAGS
            : Math.min(MOST_LAGS, history.seasonLength() + 1);
    fit =
        new Autoregression(
            history,
            changes,
            IntStream.rangeClosed(1, Math.min(wanted, history.length() / 4)).toArray(),
            RIDGE);
    level = adjusted[adjusted.length - 1];
  }

  @Override
  public Forecast forecast(int horizon) {
    double[] mean = runningSums(fit.ahead(horizon));
    double[] variances = fit.variances(runningSums(fit.echoes(horizon)));
    for (int step = 0; step < horizon; step++) {
      double index = pattern.index(history.length() + step);
      mean[step] =
          pattern.isMultiplicative() ? (level + mean[step]) * index : level + mean[step] + index;
      variances[step] *= pattern.isMultiplicative() ? index * index : 1;
    }
    return Band.around(mean, variances, fit.degreesOfFreedom(), history.scale());
  }

  private static double[] runningSums(double[] values) {
    for (int step = 1; step < values.length; step++) {
      values[step] += values[step - 1];
    }
    return values;
  }

  @Override
  public Map<String, Object> parameters() {
    return new TreeMap<>(
        Map.of(
            "level",
            level,
            "scale",
            history.scale(),
            "multiplicative",
            pattern.isMultiplicative()));
  }

  @Override
  public Map<String, Object> state() {
    Map<String, Object> state = fit.state();
    state.putAll(parameters());
    state.put(
        "season",
        IntStream.range(0, pattern.period())
            .mapToObj(step -> pattern.index(history.length() + step))
            .toList());
    return state;
  }
}
