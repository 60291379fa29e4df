package dev.fleetcast.models.ces;

import dev.fleetcast.models.Mixture;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.numeric.Slope;
import java.util.Map;
import java.util.Optional;

/**
 * One form at its chosen parameters.
 *
 * @param end the state after the last period
 * @param shift added to what the state expects
 * @param length of the history
 */
record FittedForm(
    Form form,
    State end,
    double shift,
    double errorVariance,
    double degreesOfFreedom,
    int length,
    double score)
    implements Mixture.Member {

  @Override
  public void project(double[] mean, double[] variance) {
    int period = end.season().period();
    State state = end.copy();
    // The recursion is linear, so every error spreads as this one of size 1 does.
    State echo = end.atRest();
    double squares = 1;
    double slopeDoubt = Slope.variance(end.level().smoothing().gain(), length);
    for (int step = 0; step < mean.length; step++) {
      int phase = (length + step) % period;
      mean[step] = shift + state.expected(phase);
      double spread = echo.expected(phase);
      squares += spread * spread;
      variance[step] = errorVariance * (squares + slopeDoubt * step * step);
      state.learn(phase, 0);
      echo.learn(phase, step == 0 ? 1 : 0);
    }
  }

  @Override
  public void describe(Map<String, Object> parameters) {
    parameters.put("form", form.label());
    // As in the paper, alpha is the first component's parameter, even where that is a season.
    Smoothing first = (form.hasLevel() ? end.level() : end.season()).smoothing();
    parameters.put("alpha_0", first.real());
    parameters.put("alpha_1", first.imaginary());
    Smoothing season = end.season().smoothing();
    if (form == Form.P) {
      parameters.put("beta_0", season.gain());
    } else if (form == Form.F) {
      parameters.put("beta_0", season.real());
      parameters.put("beta_1", season.imaginary());
    }
  }

  @Override
  public void save(Map<String, Object> state) {
    state.put("periods", length);
    state.put("shift", shift);
    end.level().save(state, "", length);
    end.season().save(state, "seasonal_", length);
    state.put("error_variance", errorVariance);
  }

  @Override
  public Optional<Mixture.Member> advancedTo(Series longer, double scale) {
    State state = end.copy();
    double errors = 0;
    for (int t = length; t < longer.length(); t++) {
      int phase = t % state.season().period();
      double error = longer.value(t) / scale - shift - state.expected(phase);
      errors += error * error;
      state.learn(phase, error);
    }
    if (!Double.isFinite(errors)) {
      return Optional.empty();
    }
    return Optional.of(
        new FittedForm(
            form, state, shift, errorVariance, degreesOfFreedom, longer.length(), score));
  }
}
