package dev.fleetcast.engine.run;

import dev.fleetcast.engine.registry.PartWriter;
import dev.fleetcast.engine.registry.Registry;
import dev.fleetcast.engine.source.PanelSource;
import dev.fleetcast.engine.store.RunStore;

/** The adapters that a run works through. */
public record Ports(PanelSource source, RunStore store, Registry registry, PartWriter partWriter) {}
