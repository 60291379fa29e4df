package dev.fleetcast.engine.features;

/** The periods of one fit: its history is {@code [from, to)}, and its horizon {@code [to, end)}. */
public record Stretch(int from, int to, int end) {}
