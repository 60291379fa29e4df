package dev.fleetcast.models.ets;

import dev.fleetcast.models.Mixture;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.numeric.Slope;
import java.util.Map;
import java.util.Optional;

/**
 * One form at its chosen parameters.
 *
 * @param end the state after the last period
 * @param errorVariance of one step; relative to the forecast if errors are multiplicative
 * @param length of the history
 */
record FittedForm(
    Form form,
    Smoothing smoothing,
    State end,
    double errorVariance,
    double degreesOfFreedom,
    int length,
    double score)
    implements Mixture.Member {

  /** The variance is exact for additive forms, and to first order in the errors for the rest. */
  @Override
  public void project(double[] mean, double[] variance) {
    State state = end.copy();
    Spread spread = new Spread(smoothing, state.seasons().length);
    for (int step = 0; step < mean.length; step++) {
      double expected = state.expected();
      double factor = form.multipliesSeason() ? state.season() : 1;
      // Whatever multiplies is tracked as a share of the base.
      double trendUnit = form.multipliesTrend() ? state.base() : 1;
      double seasonUnit = form.multipliesSeason() ? state.base() : 1;
      double size = form.multipliesError() ? expected : 1;
      double shock = Math.sqrt(errorVariance) * size / factor;
      double trendShock = share(shock, trendUnit);
      if (step == 0 && form.hasTrend()) {
        spread.doubtGrowth(trendShock * trendShock * Slope.variance(smoothing.alpha(), length));
      }
      mean[step] = expected;
      variance[step] = factor * factor * (shock * shock + spread.variance(trendUnit, seasonUnit));
      spread.advance(trendShock, share(shock, seasonUnit));
      state.coast(smoothing);
    }
  }

  @Override
  public void describe(Map<String, Object> parameters) {
    parameters.put("form", form.label());
    parameters.put("alpha", smoothing.alpha());
    if (form.hasTrend()) {
      parameters.put("beta", smoothing.beta());
    }
    if (form.hasSeason()) {
      parameters.put("gamma", smoothing.gamma());
    }
    if (form.damped()) {
      parameters.put("phi", smoothing.phi());
    }
  }

  @Override
  public void save(Map<String, Object> state) {
    state.put("periods", length);
    state.put("base", end.base());
    state.put("growth", end.growth());
    state.put("seasons", end.comingSeasons());
    state.put("error_variance", errorVariance);
  }

  @Override
  public Optional<Mixture.Member> advancedTo(Series longer, double scale) {
    State state = end.copy();
    for (int t = length; t < longer.length(); t++) {
      state.observe(longer.value(t) / scale, smoothing, 1);
    }
    if (!state.isSound(longer, scale)) {
      return Optional.empty();
    }
    return Optional.of(
        new FittedForm(
            form, smoothing, state, errorVariance, degreesOfFreedom, longer.length(), score));
  }

  /** A falling base can land on zero exactly, where a relative shock is zero too. */
  private static double share(double shock, double unit) {
    return unit == 0 ? 0 : shock / unit;
  }
}
