package dev.fleetcast.engine.config;

import dev.fleetcast.models.Description;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The parameters of BigQuery's AI.FORECAST. */
public record TimesFmSettings(
    @Description("The newest periods that it sees. The smallest that holds the history if unset.")
        @Nullable Integer contextWindow) {

  /** The most history that the model reads. */
  public static final int LONGEST_WINDOW = 15_360;

  static final TimesFmSettings DEFAULTS = new TimesFmSettings(null);

  private static final List<Integer> WINDOWS =
      List.of(64, 128, 256, 512, 1_024, 2_048, 4_096, 8_192, LONGEST_WINDOW);

  public TimesFmSettings {
    Checks.require(
        contextWindow == null || WINDOWS.contains(contextWindow),
        "context_window is " + contextWindow + ". Set it to one of " + WINDOWS + ".");
  }
}
