package dev.fleetcast.models.theta;

import dev.fleetcast.models.CannotFitException;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Mixture;
import dev.fleetcast.models.numeric.Slope;
import dev.fleetcast.models.season.Decomposition;
import dev.fleetcast.models.season.SeasonalPattern;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** One variant at one alpha, run over the adjusted history in doubles. */
final class FittedVariant implements Mixture.Member {
  /** A level, a slope and alpha, and one error to size the band by. */
  private static final int FEWEST_POINTS = 4;

  /** Keeps a decaying term clear of subnormals, and the log of an exact fit finite. */
  private static final double FLOOR = 1e-100;

  private final Adjusted adjusted;
  private final Variant variant;
  private final double alpha;

  /** How much of the trend line's slope carries on: {@code 1 - 1/theta}. */
  private final double share;

  private final double squaredErrors;
  private final double score;
  private final double endLevel;
  private final double endFade;
  private final double endLag;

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
      fade = fade * kept + FLOOR;
      lag = lag * kept + 1;
    }
    Products products =
        new Products(missMiss, missFade, missDrift, fadeFade, fadeDrift, driftDrift);
    this.adjusted = adjusted;
    this.variant = variant;
    this.alpha = alpha;
    share = products.share(variant);
    squaredErrors = products.squaredErrors(share);
    score = values.length * StrictMath.log(squaredErrors + FLOOR) + 2 * variant.parameterCount();
    endLevel = level + fade * products.start(share);
    endFade = fade;
    endLag = lag;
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
    int length = adjusted.values.length;
    SeasonalPattern pattern = adjusted.pattern;
    double noise = squaredErrors / degreesOfFreedom() * adjusted.noiseGrowth(endLevel);
    double slopeVariance = noise * Slope.variance(alpha, length);
    RunningLine line = adjusted.line.copy();
    double level = endLevel;
    double fade = endFade;
    double lag = endLag;
    for (int step = 0; step < mean.length; step++) {
      double drift = share * ((variant.dynamic ? fade * line.intercept() : 0) + lag * line.slope());
      double expected = level + drift;
      double index = pattern.index(length + step);
      double factor = pattern.isMultiplicative() ? index : 1;
      double offset = pattern.isMultiplicative() ? 0 : index;
      mean[step] = (adjusted.origin + expected) * factor + offset;
      double spread = noise * (1 + step * alpha * alpha) + slopeVariance * step * step;
      variance[step] = spread * factor * factor;
      level += alpha * drift;
      fade = fade * (1 - alpha) + FLOOR;
      lag = lag * (1 - alpha) + 1;
      if (variant.dynamic) {
        line.add(expected);
      }
    }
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
}
