package dev.fleetcast.models.ces;

/** How complex smoothing treats a season. */
public enum Form {
  /** Each of the others that the history is long enough for, weighted by AICc. */
  Z,
  /** No season: one complex level. */
  N,
  /** Simple: a complex level for each phase, and no shared one. */
  S,
  /** Partial: a complex level plus ordinary seasonal offsets. */
  P,
  /** Full: a complex level plus complex offsets, which can grow or fade. */
  F;

  boolean hasLevel() {
    return this != S;
  }

  boolean hasSeason() {
    return this != N;
  }

  boolean tiltsSeason() {
    return this == S || this == F;
  }

  /** Its real smoothing parameters. */
  int smoothingCount() {
    return (hasLevel() ? 2 : 0) + (hasSeason() ? 1 : 0) + (tiltsSeason() ? 1 : 0);
  }

  /** Those and its free initial states. */
  int parameterCount(int seasonLength) {
    return smoothingCount() + (hasSeason() ? seasonLength : 1);
  }

  String label() {
    return "CES(" + name() + ")";
  }
}
