package dev.fleetcast.models.learn;

import dev.fleetcast.models.Driver;
import dev.fleetcast.models.Explanation;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecast;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.numeric.Sums;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One series under a learned model. */
record LagFit(Learned learned, Scaled series, Baseline baseline) implements FittedModel {
  /** A band on a log scale reaches this many of the largest values up, or to twice the forecast. */
  private static final double WIDEST = 3;

  /** However extreme a driver is, a forecast stays this near the history on the series' scale. */
  private static final double FURTHEST_LOG = 7;

  @Override
  public Forecast forecast(int horizon) {
    Track track = track(series.history().context().drivers(), horizon);
    double[] path = path(track, horizon);
    Scale scale = series.scale();
    Forecast forecast = new Forecast(new double[horizon], new double[horizon], new double[horizon]);
    for (int i = 0; i < horizon; i++) {
      double reach = learned.spread().reach(track, learned.stepper().features(), i + 1);
      double mean = scale.restore(path[i]);
      double upper = scale.restore(path[i] + reach);
      forecast.mean()[i] = mean;
      forecast.lower()[i] = scale.restore(path[i] - reach);
      forecast.upper()[i] =
          scale.log()
              ? Math.min(upper, mean + Math.max(mean, WIDEST * series.history().maximum()))
              : upper;
    }
    return forecast;
  }

  @Override
  public Optional<FittedModel> advancedTo(Series longer) {
    // The effects know their drivers by place.
    boolean same = names(longer).equals(names(series.history()));
    return same && series.scale().suits(longer)
        ? Optional.of(new LagFit(learned, new Scaled(longer, series.scale()), baseline))
        : Optional.empty();
  }

  @Override
  public Optional<Explanation> explain(int horizon) {
    return Attribution.of(
        series.history(),
        drivers ->
            Arrays.stream(path(track(drivers, horizon), horizon))
                .map(series.scale()::restore)
                .toArray());
  }

  @Override
  public Map<String, Object> parameters() {
    Features features = learned.stepper().features();
    Map<String, Object> parameters = new LinkedHashMap<>();
    parameters.put("training_mode", features.global ? "global" : "local");
    parameters.put("strategy", features.direct ? "direct" : "recursive");
    parameters.put("scaling", series.scale().log() ? "log" : "linear");
    parameters.put("lags", features.lags.lags().toString());
    parameters.put("rolling_means", features.lags.means().toString());
    parameters.put("level_rate", baseline.rate());
    parameters.put("trust", learned.stepper().trust());
    parameters.put("seasonal", baseline.season().period() > 1);
    parameters.putAll(learned.stepper().predictors().firstEntry().getValue().parameters());
    return parameters;
  }

  @Override
  public Map<String, Object> state() {
    Map<String, Object> state = new LinkedHashMap<>(parameters());
    Scale scale = series.scale();
    state.put("scale", List.of(scale.unit(), scale.mean(), scale.width()));
    state.put("season", Arrays.stream(baseline.season().indices()).boxed().toList());
    List<String> names = names(series.history());
    state.put(
        "effects",
        baseline.effects().terms().stream()
            .map(
                term ->
                    List.of(
                        names.get(term.driver()),
                        term.level(),
                        term.centre(),
                        term.from(),
                        term.coefficient()))
            .toList());
    Track track = track(series.history().context().drivers(), 0);
    int last = series.length() - 1;
    int first = Math.max(0, last + 1 - learned.stepper().features().lags.reach());
    state.put("periods", series.length());
    state.put("level", track.levels[last]);
    state.put("mean", track.mean(0, last));
    state.put("noise", track.noise);
    state.put("recent", Arrays.stream(track.adjusted, first, last + 1).boxed().toList());
    // A fleet's model is kept once, not with every series.
    if (!learned.stepper().features().global) {
      state.put("learned", learned.text());
    }
    return state;
  }

  private Track track(List<Driver> drivers, int horizon) {
    // A fleet may have seen values that this series has not.
    List<Driver> believed =
        learned.stepper().features().global
            ? drivers
            : drivers.stream().map(driver -> driver.heldNear(series.length())).toList();
    return new Track(series, baseline, believed, series.length(), series.length() + horizon);
  }

  private double[] path(Track track, int horizon) {
    double[] path = learned.stepper().forecast(track, series.length() - 1, horizon);
    if (series.scale().log()) {
      double highest = Sums.largest(series.values()) + FURTHEST_LOG;
      Arrays.setAll(path, i -> Math.min(path[i], highest));
    }
    return path;
  }

  private static List<String> names(Series history) {
    return history.context().drivers().stream().map(Driver::name).toList();
  }
}
