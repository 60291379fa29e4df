package dev.fleetcast.engine.run;

/** The {@code status} column of a run. */
public enum RunStatus {
  RUNNING,
  COMPLETED,
  /** Published, with some series left without a forecast. */
  PARTIAL,
  FAILED
}
