package dev.fleetcast.engine.calibration;

import dev.fleetcast.engine.config.RunConfig;
import dev.fleetcast.engine.draft.Frame;
import dev.fleetcast.engine.draft.ModelDraft;
import dev.fleetcast.engine.draft.SeriesDraft;
import dev.fleetcast.engine.draft.Trajectory;
import dev.fleetcast.engine.draft.Window;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns a model's own forecasts of a series into distributions. */
public final class Calibration {
  public static Calibration learn(RunConfig config, List<SeriesDraft> sample) {
    return new Calibration();
  }

  public static Distribution ownBand(Window window, Trajectory forecast) {
    return new OwnBand(window, forecast);
  }

  public List<@Nullable Distribution> distributions(Frame frame, ModelDraft model) {
    List<@Nullable Distribution> all = new ArrayList<>();
    for (int w = 0; w < frame.windows().size(); w++) {
      Trajectory forecast = model.trajectories().get(w);
      all.add(forecast == null ? null : new OwnBand(frame.windows().get(w), forecast));
    }
    return all;
  }
}
