package dev.fleetcast.models.theta;

import dev.fleetcast.models.CannotFitException;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.season.Decomposition;
import dev.fleetcast.models.season.SeasonalPattern;

/** How a season is taken out before Theta is fitted. */
public enum DecompositionType {
  /** As factors where those are safe, and otherwise as offsets. */
  AUTO,
  /** As offsets. */
  ADDITIVE,
  /** As factors. A seasonal series on which those are unsafe cannot be fitted. */
  MULTIPLICATIVE;

  /** The pattern to take out: none unless there are two seasons and a test finds one. */
  SeasonalPattern choose(Decomposition decomposition) {
    SeasonalPattern factors = this == ADDITIVE ? null : decomposition.multiplicative();
    SeasonalPattern pattern = factors != null ? factors : decomposition.additive();
    if (pattern == null || !pattern.isSignificant()) {
      return SeasonalPattern.NONE;
    }
    if (this == MULTIPLICATIVE && factors == null) {
      Series history = decomposition.history();
      throw new CannotFitException(
          "needs steady values well above zero for a multiplicative season, but has values from "
              + history.minimum()
              + " to "
              + history.maximum());
    }
    return pattern;
  }
}
