package dev.fleetcast.engine.config;

import dev.fleetcast.models.Description;
import java.util.List;

/** The {@code features} section: what models see besides the target, and how they see it. */
public record FeaturesConfig(
    @Description("Columns that are known ahead, such as a planned price.")
        List<String> futureCovariates,
    @Description("Columns that are known only once they have happened, such as the weather.")
        List<String> pastCovariates,
    @Description("Columns with one value a series, such as its brand.")
        List<String> staticCovariates,
    @Description("Whether a covariate that a listed model cannot use is reported, or an error.")
        Unsupported onUnsupportedCovariates,
    @Description("Also fits each model that takes covariates without them, as MODEL@univariate.")
        boolean includeUnivariateBaselines,
    @Description("Models fit the target on this scale. It is fitted inside each fold.")
        Transform transform,
    @Description("What to do with extreme values before fitting. Scores use the true values.")
        OutlierPolicy outlierPolicy,
    @Description("A value this many robust standard deviations from what is usual is an outlier.")
        double outlierSigma) {

  static final FeaturesConfig DEFAULTS =
      new FeaturesConfig(
          List.of(),
          List.of(),
          List.of(),
          Unsupported.FALLBACK,
          false,
          Transform.NONE,
          OutlierPolicy.NONE,
          3.5);

  /** What happens to a covariate that a model cannot use. */
  public enum Unsupported {
    FALLBACK,
    ERROR
  }

  /** The scale on which models see the target. */
  public enum Transform {
    NONE,
    LOG1P,
    BOXCOX
  }

  /** What stands in for an extreme value. */
  public enum OutlierPolicy {
    NONE,
    /** The nearest value that is not extreme. */
    WINSORIZE,
    /** A bridge, as for an unknown value. */
    INTERPOLATE,
    /** The value itself, beside a driver that marks it. */
    FLAG,
    /** The trend and season of a robust decomposition. */
    STL_RESID
  }

  public FeaturesConfig {
    Checks.require(
        outlierSigma >= 1 && outlierSigma <= 100,
        "features.outlier_sigma is " + outlierSigma + ". Set it to a number from 1 to 100.");
  }
}
