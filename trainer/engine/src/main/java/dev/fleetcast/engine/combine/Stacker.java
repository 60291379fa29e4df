package dev.fleetcast.engine.combine;

import dev.fleetcast.engine.draft.Trajectory;
import dev.fleetcast.engine.draft.Window;
import java.util.List;

final class Stacker {
  Stacker(List<Evidence> folds, long seed) {}

  double[] forecast(Window window, List<Trajectory> forecasts) {
    return null;
  }
}
