package dev.fleetcast.engine.grid;

import dev.fleetcast.engine.calendar.Grid;
import dev.fleetcast.engine.calendar.Times;
import dev.fleetcast.engine.config.DataConfig;
import org.jspecify.annotations.Nullable;

/** Decides whether a series has ended, from what both a scan and its rows tell. */
record Inactivity(DataConfig data, long panelEndTime) {
  /**
   * Why the series needs no forecast, or null if it does.
   *
   * @param lastObserved its last period with a target or a stock-out, or -1
   * @param endsAt the latest of its end dates
   */
  @Nullable String reason(Grid grid, long lastObserved, @Nullable Long endsAt) {
    long panelEnd = grid.floorIndex(panelEndTime);
    if (endsAt != null && endsAt < grid.timeAt(panelEnd + 1)) {
      return "it ended on " + Times.format(endsAt);
    }
    if (lastObserved < 0 && data.asOf() != null) {
      return "it has no value up to " + data.asOf();
    }
    Integer allowed = data.inactiveAfter();
    boolean silent = allowed != null && lastObserved >= 0 && panelEnd - lastObserved >= allowed;
    return silent ? "it has no value after " + Times.format(grid.timeAt(lastObserved)) : null;
  }
}
