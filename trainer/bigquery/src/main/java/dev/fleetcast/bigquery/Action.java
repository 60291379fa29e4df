package dev.fleetcast.bigquery;

/**
 * Words for a call that may fail.
 *
 * @param what follows "Cannot"
 * @param access follows "The run's identity needs"
 */
public record Action(String what, String access) {}
