package dev.fleetcast.engine.source;

/**
 * One state of a source.
 *
 * @param version differs whenever the data may differ; part of the run id
 * @param millis when the source was in this state
 * @param identity who read it, since another reader may see other rows
 */
public record Snapshot(String version, long millis, String identity) {}
