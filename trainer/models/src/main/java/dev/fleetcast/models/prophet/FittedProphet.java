package dev.fleetcast.models.prophet;

import dev.fleetcast.models.Band;
import dev.fleetcast.models.Explanation;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecast;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.regression.Design;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * A fitted curve, which is a function of time and the drivers alone.
 *
 * @param drivers standardised over the fitted history, and known through the forecast
 * @param advanced how many periods lie between that history and the forecast
 */
record FittedProphet(Terms terms, Posterior.Mode mode, Design drivers, int advanced)
    implements FittedModel {
  @Override
  public Forecast forecast(int horizon) {
    Terms.Curve curve = curve(horizon);
    double unit = terms.unit();
    double bending = bendVariance();
    double[] mean = new double[horizon];
    double[] variance = new double[horizon];
    for (int step = 0; step < horizon; step++) {
      double ahead = advanced + step + 1.0;
      // A bend j steps back has had j - 1/2 steps to tell; this is the sum of their squares.
      double lever = ahead * (ahead * ahead / 3 - 1.0 / 12);
      double factor = curve.derivatives()[0][step];
      double noise = mode.variance() * (1 + mode.solution().leverage(curve.derivatives(), step));
      mean[step] = terms.origin() + unit * curve.values()[step];
      variance[step] = unit * unit * (noise + factor * factor * bending * lever);
    }
    return Band.around(mean, variance, mode.degreesOfFreedom(), terms.history().scale());
  }

  @Override
  public Optional<Explanation> explain(int horizon) {
    if (drivers.columns().length == 0) {
      return Optional.empty();
    }
    double unit = terms.unit() * terms.history().scale();
    Explanation added = drivers.explain(new double[horizon], driverCoefficients(), unit);
    double[] trend = curve(horizon).trend();
    double[] baseline = forecast(horizon).mean();
    for (double[] shares : added.attributions().values()) {
      for (int step = 0; step < horizon; step++) {
        shares[step] *= terms.multiplies() ? trend[step] : 1;
        baseline[step] -= shares[step];
      }
    }
    return Optional.of(new Explanation(baseline, added.attributions()));
  }

  @Override
  public Optional<FittedModel> advancedTo(Series longer) {
    int later = longer.length() - terms.history().length();
    return Optional.of(new FittedProphet(terms, mode, drivers.over(longer), later));
  }

  @Override
  public Map<String, Object> parameters() {
    Map<String, Object> parameters = new LinkedHashMap<>();
    parameters.put(
        "periods", terms.seasons().stream().map(Terms.Season::period).toList().toString());
    parameters.put("changepoints", Arrays.stream(bends()).filter(bend -> bend != 0).count());
    parameters.put("sigma", Math.sqrt(mode.variance()));
    return parameters;
  }

  @Override
  public Map<String, Object> state() {
    Series history = terms.history();
    Map<String, Object> state = parameters();
    state.put("length", history.length());
    state.put("first_step", history.length() + advanced);
    state.put("origin", history.value(0));
    state.put("unit", terms.unit() * history.scale());
    state.put("multiplicative", terms.multiplies());
    state.put("harmonics", terms.seasons().stream().map(Terms.Season::harmonics).toList());
    state.put("changepoint_periods", Arrays.stream(terms.changepoints()).boxed().toList());
    state.put("coefficients", Arrays.stream(mode.solution().coefficients()).boxed().toList());
    state.put("drivers", drivers.describe(driverCoefficients(), 1));
    return state;
  }

  private Terms.Curve curve(int horizon) {
    double[][] columns = terms.columns(drivers, terms.history().length() + advanced, horizon);
    return terms.curve(columns, mode.solution().coefficients());
  }

  private double[] driverCoefficients() {
    int first = terms.lineCount();
    return Arrays.copyOfRange(
        mode.solution().coefficients(), first, first + drivers.columns().length);
  }

  private double[] bends() {
    double[] all = mode.solution().coefficients();
    return Arrays.copyOfRange(all, all.length - terms.changepoints().length, all.length);
  }

  /**
   * The variance that a period adds to the slope, if the trend goes on bending as often as it could
   * in the history, by Laplace amounts of the same mean size.
   */
  private double bendVariance() {
    double[] bends = bends();
    double total = 0;
    for (double bend : bends) {
      total += Math.abs(bend);
    }
    double step = 1.0 / (terms.history().length() - 1);
    double size = total / Math.max(1, bends.length) * step;
    return bends.length * step * 2 * size * size;
  }
}
