package dev.fleetcast.models.theta;

/** The four Theta models of Fiorucci and others (2016). */
enum Variant {
  /** Standard: theta is 2, so half of the trend line's slope carries on. */
  STM(false, false),
  /** Optimised: theta is fitted. */
  OTM(false, true),
  /** Dynamic standard: the trend line is refitted at every period. */
  DSTM(true, false),
  /** Dynamic optimised. */
  DOTM(true, true);

  final boolean dynamic;
  final boolean optimised;

  Variant(boolean dynamic, boolean optimised) {
    this.dynamic = dynamic;
    this.optimised = optimised;
  }

  /**
   * Alpha and the initial level; theta if fitted; and a static slope, which has seen the future.
   */
  int parameterCount() {
    return 2 + (optimised ? 1 : 0) + (dynamic ? 0 : 1);
  }
}
