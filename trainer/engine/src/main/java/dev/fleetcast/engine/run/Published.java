package dev.fleetcast.engine.run;

import dev.fleetcast.engine.store.Manifest;
import dev.fleetcast.engine.store.PublishPlan;
import dev.fleetcast.engine.summary.Tally;

/** A run that readers can see. */
public record Published(Manifest manifest, PublishPlan plan) {
  /** The id in the registry: the manifest's, unless a branch finished after an earlier publish. */
  public String runId() {
    return plan.runId();
  }

  public Tally tally() {
    return plan.results().tally();
  }

  public RunStatus status() {
    return tally().isWhole() ? RunStatus.COMPLETED : RunStatus.PARTIAL;
  }
}
