package dev.fleetcast.models.auto;

import dev.fleetcast.models.Explanation;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecast;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.Vote;
import dev.fleetcast.models.regression.Design;
import dev.fleetcast.models.season.Decomposition;
import dev.fleetcast.models.transform.BoxCox;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The drivers' effects, added or multiplied as fits better, and a pool for what they leave. */
final class Driven implements FittedModel {
  private final Series history;
  private final Design design;
  private final boolean multiplies;
  private final double[] coefficients;
  private final Committee rest;

  Driven(Series history, Design design) {
    this.history = history;
    this.design = design;
    List<double[]> targets = new ArrayList<>();
    targets.add(history.scaledValues());
    if (Decomposition.suitsRatios(history)) {
      targets.add(Views.logs(history));
    }
    List<Effects> fits = Effects.fit(history, design, targets);
    multiplies =
        fits.size() > 1 && fits.get(1).loss() + knownSum(targets.get(1)) < fits.get(0).loss();
    coefficients = fits.get(multiplies ? 1 : 0).coefficients();
    double[] left = targets.get(multiplies ? 1 : 0);
    // A bridged value never felt its period's drivers, so what they leave is bridged afresh.
    Arrays.setAll(
        left, t -> history.isKnown(t) ? left[t] - design.effect(coefficients, t) : Double.NaN);
    rest =
        Pool.fit(
            Series.of(left, history.seasonLength()).with(history.context().withDrivers(List.of())));
  }

  /** Of the logarithms, it makes their likelihood comparable with that of the values. */
  private double knownSum(double[] values) {
    double sum = 0;
    for (int t = 0; t < values.length; t++) {
      sum += history.isKnown(t) ? values[t] : 0;
    }
    return sum;
  }

  @Override
  public Forecast forecast(int horizon) {
    Forecast left = rest.forecast(horizon);
    return new Forecast(restore(left.mean()), restore(left.lower()), restore(left.upper()));
  }

  @Override
  public List<Vote> votes(int horizon) {
    return rest.votes(horizon).stream().map(vote -> vote.withMean(restore(vote.mean()))).toList();
  }

  @Override
  public Optional<Explanation> explain(int horizon) {
    Explanation scaled =
        design.explain(withEffects(rest.forecast(horizon).mean()), coefficients, 1);
    Explanation parts = multiplies ? BoxCox.LOG.invert(scaled) : scaled;
    unscale(parts.baseline());
    parts.attributions().values().forEach(this::unscale);
    return Optional.of(parts);
  }

  @Override
  public Map<String, Object> parameters() {
    Map<String, Object> parameters = rest.parameters();
    parameters.put("drivers", multiplies ? "multiply" : "add");
    return parameters;
  }

  @Override
  public Map<String, Object> state() {
    return new TreeMap<>(
        Map.of(
            "scale",
            history.scale(),
            "logarithms",
            multiplies,
            "drivers",
            design.describe(coefficients, 1),
            "rest",
            rest.state()));
  }

  private double[] withEffects(double[] left) {
    Arrays.setAll(left, step -> left[step] + design.effect(coefficients, history.length() + step));
    return left;
  }

  private double[] restore(double[] left) {
    return unscale(multiplies ? BoxCox.LOG.invert(withEffects(left)) : withEffects(left));
  }

  private double[] unscale(double[] values) {
    Arrays.setAll(values, step -> values[step] * history.scale());
    return values;
  }
}
