package dev.fleetcast.models;

/** How a {@link Series} fills its unknown values. */
public enum Bridge {
  /** Interpolates and keeps the seasonal pattern; linear when there are under two seasons. */
  SEASONAL,
  /** A straight line between the known neighbours. */
  LINEAR,
  /** Repeats the last known value. */
  CARRY_FORWARD
}
