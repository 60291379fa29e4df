package dev.fleetcast.engine.panel;

import dev.fleetcast.engine.grid.Gridded;

/** One series of the panel, after the {@link dev.fleetcast.engine.grid.Gridder}. */
public record Placed(String id, Gridded series) {}
