package dev.fleetcast.models.theta;

import dev.fleetcast.models.Description;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.Tune;
import dev.fleetcast.models.season.Decomposition;
import dev.fleetcast.models.season.SeasonalPattern;
import java.util.List;

/** The classic Theta method: exponential smoothing that drifts at half the history's slope. */
public record Theta(
    @Description("Whether to take out a season, if a test finds one, and put it back after.") @Tune
        boolean deseasonalize)
    implements Forecaster {
  @Override
  public FittedModel fit(Series history) {
    Decomposition decomposition = new Decomposition(history);
    SeasonalPattern pattern =
        deseasonalize ? DecompositionType.AUTO.choose(decomposition) : SeasonalPattern.NONE;
    return FittedVariant.mixture(decomposition, pattern, List.of(Variant.STM));
  }
}
