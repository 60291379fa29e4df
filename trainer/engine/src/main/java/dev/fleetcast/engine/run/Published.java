package dev.fleetcast.engine.run;

import dev.fleetcast.engine.store.Manifest;
import dev.fleetcast.engine.store.PublishPlan;
import dev.fleetcast.engine.summary.Tally;

/** A run that readers can see. */
public record Published(Manifest manifest, RunStatus status, Tally tally, PublishPlan plan) {}
