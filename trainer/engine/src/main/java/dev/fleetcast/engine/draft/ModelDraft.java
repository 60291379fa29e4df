package dev.fleetcast.engine.draft;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One model's raw forecasts of one series.
 *
 * @param trajectories one for each of the series' windows; null where it gave none
 * @param failure why the future has none
 */
public record ModelDraft(
    String model,
    List<@Nullable Trajectory> trajectories,
    @Nullable String failure,
    Provenance provenance) {

  public @Nullable Trajectory future() {
    return trajectories.get(trajectories.size() - 1);
  }
}
