package dev.fleetcast.models.statespace;

import dev.fleetcast.models.Explanation;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecast;
import dev.fleetcast.models.Mixture;
import dev.fleetcast.models.Series;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One state-space fit of a sample, or several, averaged by their scores. */
public final class FittedStates implements FittedModel {
  private final Sample sample;
  private final List<Fit> fits;
  private final Mixture mixture;

  /** Averages fits of one sample. */
  public FittedStates(List<Fit> fits) {
    this.sample = fits.get(0).solution().sample();
    this.fits = fits;
    this.mixture = new Mixture(fits, sample.scale());
  }

  @Override
  public Forecast forecast(int horizon) {
    return mixture.forecast(horizon);
  }

  @Override
  public Map<String, Object> parameters() {
    return mixture.parameters();
  }

  @Override
  public Optional<FittedModel> advancedTo(Series longer) {
    Sample extended = new Sample(sample, longer);
    return Optional.of(new FittedStates(fits.stream().map(fit -> fit.over(extended)).toList()));
  }

  @Override
  public Optional<Explanation> explain(int horizon) {
    double[] coefficients = new double[sample.design().columns().length];
    if (coefficients.length == 0) {
      return Optional.empty();
    }
    for (Fit fit : fits) {
      for (int i = 0; i < coefficients.length; i++) {
        coefficients[i] += mixture.share(fit) * fit.solution().coefficients()[i];
      }
    }
    double unit = sample.unit() * sample.scale();
    return Optional.of(sample.design().explain(forecast(horizon).mean(), coefficients, unit));
  }

  @Override
  public Map<String, Object> state() {
    return mixture.state();
  }
}
