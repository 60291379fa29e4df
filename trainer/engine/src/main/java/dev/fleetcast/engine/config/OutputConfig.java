package dev.fleetcast.engine.config;

import dev.fleetcast.models.Description;
import org.jspecify.annotations.Nullable;

/** The {@code output} section. */
public record OutputConfig(
    @Description("The model that v_forecast shows. The leaderboard's best if unset.")
        @Nullable String model,
    @Description("Allows a source with row or column policies, which the results will not carry.")
        boolean allowUnprotected) {

  static final OutputConfig DEFAULTS = new OutputConfig(null, false);
}
