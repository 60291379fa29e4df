package dev.fleetcast.engine.run;

import dev.fleetcast.engine.Digests;
import dev.fleetcast.engine.registry.Registry;
import dev.fleetcast.engine.store.Manifest;
import java.util.Objects;

/** Adds a FAILED row to the registry, which a later successful attempt outranks. */
public final class RunFailure {
  private RunFailure() {}

  private static void record(Registry registry, Manifest manifest, String reason) {
    registry.append(
        manifest.runId(),
        "failed-" + Digests.ofJson(reason),
        RunRecords.status(manifest, RunStatus.FAILED, reason));
  }

  /** For a failure seen from outside: the run's own, more exact account stands if it has one. */
  public static void recordUnlessEnded(Registry registry, Manifest manifest, String reason) {
    registry.append(
        manifest.runId(), "running", RunRecords.status(manifest, RunStatus.RUNNING, null));
    String ended =
        "SELECT status FROM v_runs WHERE status != 'RUNNING' AND run_id = '"
            + RunId.checked(manifest.runId())
            + "'";
    if (registry.rows(ended).isEmpty()) {
      record(registry, manifest, reason);
    }
  }

  /** Never hides the failure behind one of its own. */
  public static void record(Registry registry, Manifest manifest, RuntimeException failure) {
    try {
      record(
          registry, manifest, Objects.requireNonNullElse(failure.getMessage(), failure.toString()));
    } catch (RuntimeException alsoFailed) {
      failure.addSuppressed(alsoFailed);
    }
  }
}
