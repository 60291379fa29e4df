package dev.fleetcast.models.theta;

import dev.fleetcast.models.CannotFitException;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Mixture;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.numeric.Ring;
import dev.fleetcast.models.numeric.Slope;
import dev.fleetcast.models.season.Decomposition;
import dev.fleetcast.models.season.SeasonalPattern;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One variant at one alpha, run over the adjusted history in doubles. */
final class FittedVariant implements Mixture.Member {
  /** A level, a slope and alpha, and one error to size the band by. */
  private static final int FEWEST_POINTS = 4;

  private final Adjusted adjusted;
  private final Variant variant;
  private final double alpha;

  /** How much of the trend line's slope carries on: {@code 1 - 1/theta}. */
  private final double share;

  private final double squaredErrors;
  private final double score;
  private final State end;

  FittedVariant(Adjusted adjusted, Variant variant, double alpha) {
    double[] values = adjusted.values;
    double kept = 1 - alpha;
    double level = 0;
    double fade = 1;
    double lag = 1;
    double missMiss = 0;
    double missFade = 0;
    double missDrift = 0;
    double fadeFade = 0;
    double fadeDrift = 0;
    double driftDrift = 0;
    double slope = adjusted.line.slope();
    for (int t = 0; t < values.length; t++) {
      double miss = values[t] - level;
      // A static line's intercept fades just as the initial level does, so that stands for both.
      double drift =
          variant.dynamic ? fade * adjusted.intercepts[t] + lag * adjusted.slopes[t] : lag * slope;
      missMiss += miss * miss;
      missFade += miss * fade;
      missDrift += miss * drift;
      fadeFade += fade * fade;
      fadeDrift += fade * drift;
      driftDrift += drift * drift;
      level += alpha * miss;
      fade = fade * kept + State.FLOOR;
      lag = lag * kept + 1;
    }
    Products products =
        new Products(missMiss, missFade, missDrift, fadeFade, fadeDrift, driftDrift);
    this.adjusted = adjusted;
    this.variant = variant;
    this.alpha = alpha;
    share = products.share(variant);
    squaredErrors = products.squaredErrors(share);
    // The floor keeps the log of an exact fit finite.
    score =
        values.length * StrictMath.log(squaredErrors + State.FLOOR) + 2 * variant.parameterCount();
    end = new State(adjusted.line, values.length, level + fade * products.start(share), fade, lag);
  }

  private FittedVariant(FittedVariant same, State end) {
    this.adjusted = same.adjusted;
    this.variant = same.variant;
    this.alpha = same.alpha;
    this.share = same.share;
    this.squaredErrors = same.squaredErrors;
    this.score = same.score;
    this.end = end;
  }

  /** Fits each variant to the history less the pattern, and mixes them. */
  static FittedModel mixture(
      Decomposition decomposition, SeasonalPattern pattern, List<Variant> variants) {
    CannotFitException.requirePoints(decomposition.history(), FEWEST_POINTS, "a level and a slope");
    Adjusted adjusted = new Adjusted(decomposition, pattern);
    AlphaSearch search = new AlphaSearch(adjusted);
    List<FittedVariant> fits = new ArrayList<>(variants.size());
    for (Variant variant : variants) {
      fits.add(new FittedVariant(adjusted, variant, search.bestAlpha(variant)));
    }
    return new Mixture(fits, decomposition.history().scale());
  }

  double squaredErrors() {
    return squaredErrors;
  }

  @Override
  public double score() {
    return score;
  }

  @Override
  public double degreesOfFreedom() {
    int estimated = variant.parameterCount() + adjusted.pattern.period() - 1;
    return adjusted.history.degreesOfFreedom(adjusted.values.length, estimated);
  }

  /** Takes each forecast as the next value. */
  @Override
  public void project(double[] mean, double[] variance) {
    SeasonalPattern pattern = adjusted.pattern;
    double noise = errorVariance();
    double slopeVariance = noise * Slope.variance(alpha, end.periods());
    State state = end.copy();
    for (int step = 0; step < mean.length; step++) {
      double expected = state.expected(variant, share);
      double index = pattern.index(state.periods());
      double factor = pattern.isMultiplicative() ? index : 1;
      double offset = pattern.isMultiplicative() ? 0 : index;
      mean[step] = (adjusted.origin + expected) * factor + offset;
      double spread = noise * (1 + step * alpha * alpha) + slopeVariance * step * step;
      variance[step] = spread * factor * factor;
      state.observe(expected, variant, alpha);
    }
  }

  @Override
  public Optional<Mixture.Member> advancedTo(Series longer, double scale) {
    SeasonalPattern pattern = adjusted.pattern;
    State state = end.copy();
    for (int t = end.periods(); t < longer.length(); t++) {
      double value = longer.value(t) / scale;
      double index = pattern.index(t);
      double rest = pattern.isMultiplicative() ? value / index : value - index;
      state.observe(rest - adjusted.origin, variant, alpha);
    }
    FittedVariant advanced = new FittedVariant(this, state);
    return Double.isFinite(state.expected(variant, share) + advanced.errorVariance())
        ? Optional.of(advanced)
        : Optional.empty();
  }

  @Override
  public void save(Map<String, Object> state) {
    end.save(state);
    state.put("origin", adjusted.origin);
    state.put("seasons", Ring.from(adjusted.pattern.indices(), end.periods()));
    state.put("error_variance", errorVariance());
  }

  @Override
  public void describe(Map<String, Object> parameters) {
    SeasonalPattern pattern = adjusted.pattern;
    String kind = pattern.isMultiplicative() ? "multiplicative" : "additive";
    parameters.put("form", variant.name());
    parameters.put("season", pattern.period() > 1 ? kind : "none");
    parameters.put("alpha", alpha);
    parameters.put("trend_share", share);
  }

  private double errorVariance() {
    return squaredErrors / degreesOfFreedom() * adjusted.noiseGrowth(end.level());
  }
}
