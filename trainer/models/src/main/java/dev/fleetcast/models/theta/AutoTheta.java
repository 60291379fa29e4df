package dev.fleetcast.models.theta;

import dev.fleetcast.models.Description;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.Tune;
import dev.fleetcast.models.season.Decomposition;
import java.util.List;

/** The standard, optimised and dynamic Theta models, weighted by AIC. */
public record AutoTheta(
    @Description("How a season is taken out. auto is multiplicative where that is safe.") @Tune
        DecompositionType decompositionType)
    implements Forecaster {
  /** Every parameter at its default. */
  public static final AutoTheta DEFAULTS = new AutoTheta(DecompositionType.AUTO);

  private static final List<Variant> VARIANTS = List.of(Variant.values());

  /** Checks the decomposition type. */
  public AutoTheta {
    if (decompositionType == null) {
      throw new IllegalArgumentException(
          "decomposition_type must be auto, additive or multiplicative, but is null");
    }
  }

  @Override
  public FittedModel fit(Series history) {
    return fit(new Decomposition(history));
  }

  /** Fits a history that is already decomposed. */
  public FittedModel fit(Decomposition decomposition) {
    return FittedVariant.mixture(decomposition, decompositionType.choose(decomposition), VARIANTS);
  }
}
