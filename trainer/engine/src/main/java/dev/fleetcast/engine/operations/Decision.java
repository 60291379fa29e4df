package dev.fleetcast.engine.operations;

/** What a person or a retention rule decided about a published run. The newest one holds. */
public enum Decision {
  /** Served until a run with a later snapshot is published, even if it is a trial. */
  PROMOTED,
  /** Kept, but not served. */
  WITHDRAWN,
  /** Its results are gone, for good. */
  DELETED
}
