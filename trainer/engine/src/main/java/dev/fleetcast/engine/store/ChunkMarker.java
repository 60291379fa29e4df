package dev.fleetcast.engine.store;

import dev.fleetcast.engine.summary.Tally;
import java.util.List;

/** Commits a chunk by naming one attempt's parts. Times are microseconds since 1970. */
public record ChunkMarker(int chunk, long startedAt, long endedAt, List<Part> parts, Tally tally) {}
