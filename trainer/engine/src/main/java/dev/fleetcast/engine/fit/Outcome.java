package dev.fleetcast.engine.fit;

import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecast;
import org.jspecify.annotations.Nullable;

/** What came of asking one model for one forecast. */
public sealed interface Outcome {
  /** A usable forecast. */
  @SuppressWarnings("ArrayRecordComponent")
  record Forecasted(double[] raw, Forecast bounded, FittedModel model, @Nullable Fallback fallback)
      implements Outcome {}

  /** Not even the last value could be forecast. */
  record Failed(String reason) implements Outcome {}

  /** The model that stood in, and why the one asked for could not be used. */
  record Fallback(String model, String reason) {}
}
