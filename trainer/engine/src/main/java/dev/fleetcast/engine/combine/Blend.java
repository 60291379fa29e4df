package dev.fleetcast.engine.combine;

import dev.fleetcast.engine.config.RunConfig;
import dev.fleetcast.engine.draft.SeriesDraft;
import java.util.List;

public final class Blend {
  public Blend(RunConfig config, List<SeriesDraft> sample) {}

  public SeriesDraft applyTo(SeriesDraft series) {
    return series;
  }
}
