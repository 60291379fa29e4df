package dev.fleetcast.models.intermittent;

import dev.fleetcast.models.Band;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecast;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.Series;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * A flat forecast. Sparse demand gets the band of {@link Sizes}, and any other that of exponential
 * smoothing.
 *
 * @param chosen makes the parameters, which cost as much as a short fit
 * @param frozen fits a longer history with nothing chosen anew
 */
record FittedRate(
    Series history,
    Demands demands,
    Rate rate,
    Supplier<Map<String, Object>> chosen,
    Forecaster frozen)
    implements FittedModel {

  @Override
  public Forecast forecast(int horizon) {
    if (demands.areSparse()) {
      double mean = rate.value() * history.scale();
      Sizes sizes = new Sizes(history, rate.value());
      return new Forecast(
          repeat(mean, horizon),
          repeat(Math.min(mean, sizes.lower()), horizon),
          repeat(Math.max(mean, sizes.upper()), horizon));
    }
    double noise = errorVariance();
    double[] variance = new double[horizon];
    for (int step = 0; step < horizon; step++) {
      variance[step] = noise * (1 + step * rate.alpha() * rate.alpha());
    }
    return Band.around(
        repeat(rate.value(), horizon), variance, degreesOfFreedom(), history.scale());
  }

  @Override
  public Map<String, Object> parameters() {
    return new LinkedHashMap<>(chosen.get());
  }

  @Override
  public Optional<FittedModel> advancedTo(Series longer) {
    return Optional.of(frozen.fit(longer));
  }

  @Override
  public Map<String, Object> state() {
    Map<String, Object> state = parameters();
    state.put("scale", history.scale());
    state.put("rate", rate.value());
    if (demands.areSparse()) {
      Forecast next = forecast(1);
      state.put("lower", next.lower()[0] / history.scale());
      state.put("upper", next.upper()[0] / history.scale());
    } else {
      state.put("alpha", rate.alpha());
      state.put("error_variance", errorVariance());
      state.put("degrees_of_freedom", degreesOfFreedom());
    }
    return state;
  }

  private double degreesOfFreedom() {
    return history.degreesOfFreedom(rate.errors(), 0);
  }

  private double errorVariance() {
    // With no error to measure, a band of no width would claim certainty.
    return rate.errors() > 0
        ? rate.squaredErrors() / degreesOfFreedom()
        : rate.value() * rate.value();
  }

  private static double[] repeat(double value, int horizon) {
    double[] values = new double[horizon];
    Arrays.fill(values, value);
    return values;
  }
}
