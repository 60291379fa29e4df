package dev.fleetcast.engine.fit;

import dev.fleetcast.engine.config.FeaturesConfig;
import dev.fleetcast.engine.config.FeaturesConfig.OutlierPolicy;
import dev.fleetcast.engine.config.FeaturesConfig.Transform;
import dev.fleetcast.models.Context;
import dev.fleetcast.models.Explanation;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.transform.BoxCox;
import dev.fleetcast.models.transform.Outliers;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of values as models see it: transformed, and with its outliers treated.
 *
 * @param transform null if there is none, or the values are outside its range
 * @param flags 1 for each outlier, if the policy is to flag them and there are any
 */
@SuppressWarnings("ArrayRecordComponent")
record Cleaned(Series series, @Nullable BoxCox transform, int outliers, double @Nullable [] flags) {

  /**
   * Cleans a history from its own values and drivers alone.
   *
   * @param frozen an earlier fit's transform, to use in place of fitting one
   * @param drivers asked for only if outliers are sought
   */
  static Cleaned of(
      Series plain, Recipe recipe, @Nullable BoxCox frozen, Supplier<Context> drivers) {
    FeaturesConfig features = recipe.features();
    if (features.transform() == Transform.NONE && features.outlierPolicy() == OutlierPolicy.NONE) {
      return new Cleaned(plain, null, 0, null);
    }
    double[] values = new double[plain.length()];
    Arrays.setAll(values, t -> plain.isKnown(t) ? plain.value(t) : Double.NaN);
    BoxCox transform = transformOf(values, plain.minimum(), features.transform(), frozen);
    if (transform != null) {
      Arrays.setAll(values, t -> transform.apply(values[t]));
    }
    Series series = transform == null ? plain : bridged(values, recipe);
    if (features.outlierPolicy() == OutlierPolicy.NONE) {
      return new Cleaned(series, transform, 0, null);
    }
    return withoutOutliers(series.with(drivers.get()), values, transform, recipe);
  }

  private static @Nullable BoxCox transformOf(
      double[] values, double least, Transform kind, @Nullable BoxCox frozen) {
    return switch (kind) {
      case NONE -> null;
      case LOG1P -> BoxCox.LOG1P.covers(least) ? BoxCox.LOG1P : null;
      case BOXCOX ->
          least <= 0 ? null : ifExact(frozen != null ? frozen : BoxCox.fit(values), least);
    };
  }

  /** A power of a tiny value is lost when 1 is taken from it. */
  private static @Nullable BoxCox ifExact(BoxCox transform, double least) {
    return Math.abs(transform.invert(transform.apply(least)) - least) <= 1e-6 * least
        ? transform
        : null;
  }

  private static Cleaned withoutOutliers(
      Series series, double[] values, @Nullable BoxCox transform, Recipe recipe) {
    OutlierPolicy policy = recipe.features().outlierPolicy();
    double sigmas = recipe.features().outlierSigma();
    Outliers byMedians = new Outliers(series, Outliers.levelAndSeason(series), sigmas);
    Outliers outliers =
        policy == OutlierPolicy.STL_RESID
            ? new Outliers(series, Outliers.trendAndSeason(series), sigmas)
            : byMedians;
    // STL alone would smooth away a step, or a short season among zeros.
    int[] found =
        IntStream.range(0, values.length)
            .filter(t -> byMedians.has(t) && outliers.has(t))
            .toArray();
    double[] flags = new double[values.length];
    for (int t : found) {
      flags[t] = 1;
      boolean inside = t > 0 && t < values.length - 1;
      values[t] =
          switch (policy) {
            case NONE, FLAG -> values[t];
            case WINSORIZE -> outliers.clipped(t);
            case INTERPOLATE -> inside ? Double.NaN : outliers.usual(t);
            case STL_RESID -> outliers.usual(t);
          };
    }
    boolean flagged = policy == OutlierPolicy.FLAG && found.length > 0;
    return new Cleaned(bridged(values, recipe), transform, found.length, flagged ? flags : null);
  }

  private static Series bridged(double[] values, Recipe recipe) {
    return Series.of(values, 0, values.length, recipe.seasonLength(), recipe.bridge());
  }

  /** Some steps of a model's output, in the target's own units. */
  double[] restore(double[] output, int from, int to) {
    double[] steps =
        from == 0 && to == output.length ? output : Arrays.copyOfRange(output, from, to);
    return transform == null ? steps : transform.invert(steps);
  }

  /** The same for an explanation. */
  Explanation restore(Explanation explanation, int from, int to) {
    Map<String, double[]> parts = new LinkedHashMap<>();
    explanation
        .attributions()
        .forEach((name, part) -> parts.put(name, Arrays.copyOfRange(part, from, to)));
    Explanation steps =
        new Explanation(Arrays.copyOfRange(explanation.baseline(), from, to), parts);
    return transform == null ? steps : transform.invert(steps);
  }
}
