package dev.fleetcast.models.tbats;

import dev.fleetcast.models.Mixture;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.numeric.Slope;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One form at its chosen parameters.
 *
 * @param end the state after the last period
 * @param centre added to what the state expects
 * @param length of the history
 */
record FittedForm(
    Form form,
    List<Double> periods,
    State end,
    double centre,
    double errorVariance,
    double degreesOfFreedom,
    int length,
    double score)
    implements Mixture.Member {

  @Override
  public void project(double[] mean, double[] variance) {
    Smoothing smoothing = end.smoothing();
    State state = end.copy();
    // The recursion is linear, so every error spreads as this one of size 1 does.
    State echo = end.atRest();
    double squares = 1;
    double slopeDoubt = form.hasTrend() ? Slope.variance(smoothing.alpha(), length) : 0;
    double slopeReach = 0;
    for (int step = 0; step < mean.length; step++) {
      mean[step] = centre + state.expected();
      double spread = echo.expected();
      squares += spread * spread;
      variance[step] = errorVariance * (squares + slopeDoubt * slopeReach * slopeReach);
      slopeReach = smoothing.phi() * (slopeReach + 1);
      state.learn(0);
      echo.learn(step == 0 ? 1 : 0);
    }
  }

  @Override
  public void describe(Map<String, Object> parameters) {
    Smoothing smoothing = end.smoothing();
    parameters.put("alpha", smoothing.alpha());
    if (form.hasTrend()) {
      parameters.put("beta", smoothing.beta());
      parameters.put("phi", smoothing.phi());
    }
    for (int season = 0; season < periods.size(); season++) {
      if (end.harmonicCount(season) > 0) {
        parameters.put("period_" + (season + 1), periods.get(season));
        parameters.put("harmonics_" + (season + 1), end.harmonicCount(season));
        parameters.put("gamma_" + (season + 1), smoothing.gammas()[season]);
      }
    }
    if (form.ar() > 0) {
      parameters.put("ar1", smoothing.ar1());
    }
    if (form.ar() > 1) {
      parameters.put("ar2", smoothing.ar2());
    }
    if (form.ma() > 0) {
      parameters.put("ma1", smoothing.ma1());
    }
  }

  @Override
  public void save(Map<String, Object> state) {
    state.put("periods", length);
    state.put("centre", centre);
    end.save(state);
    state.put("error_variance", errorVariance);
  }

  @Override
  public Optional<Mixture.Member> advancedTo(Series longer, double scale) {
    State state = end.copy();
    double errors = 0;
    for (int t = length; t < longer.length(); t++) {
      double error = state.observe(longer.value(t) / scale - centre);
      errors += error * error;
    }
    if (!Double.isFinite(errors)) {
      return Optional.empty();
    }
    return Optional.of(
        new FittedForm(
            form, periods, state, centre, errorVariance, degreesOfFreedom, longer.length(), score));
  }
}
