package dev.fleetcast.models.stl;

import dev.fleetcast.models.Band;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecast;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.season.SeasonalParts;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * A model of a history without its seasons, with the seasons put back.
 *
 * @param rest fitted to the adjusted values, in the history's scaled units
 * @param advanced how many periods after the history {@code rest} has seen
 */
record Reseasoned(Series history, SeasonalParts seasons, FittedModel rest, int advanced)
    implements FittedModel {
  @Override
  public Forecast forecast(int horizon) {
    Forecast adjusted = rest.forecast(horizon);
    double[] mean = adjusted.mean();
    double[] variance = Band.variances(adjusted);
    for (int step = 0; step < horizon; step++) {
      mean[step] += seasons.ahead(advanced + step);
      variance[step] += seasons.unseenVariance();
    }
    return Band.around(mean, variance, Double.POSITIVE_INFINITY, history.scale());
  }

  @Override
  public Map<String, Object> parameters() {
    Map<String, Object> parameters = new LinkedHashMap<>();
    parameters.put("periods", seasons.periods().toString());
    parameters.putAll(rest.parameters());
    return parameters;
  }

  @Override
  public Optional<FittedModel> advancedTo(Series longer) {
    double[] adjusted = Arrays.copyOf(seasons.adjusted(), longer.length());
    int length = history.length();
    for (int t = length; t < adjusted.length; t++) {
      adjusted[t] = longer.value(t) / history.scale() - seasons.ahead(t - length);
    }
    return rest.advancedTo(longer.part(adjusted, seasons.shortestOr(history.seasonLength())))
        .map(later -> new Reseasoned(history, seasons, later, longer.length() - length));
  }

  @Override
  public Map<String, Object> state() {
    Map<String, Object> state = new LinkedHashMap<>();
    state.put("scale", history.scale());
    state.put("cycles", seasons.cycles());
    state.put("cycle_position", advanced);
    state.put("seasonal_variance", seasons.unseenVariance());
    state.put("adjusted", rest.state());
    return state;
  }
}
