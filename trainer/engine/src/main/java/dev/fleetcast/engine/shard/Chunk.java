package dev.fleetcast.engine.shard;

import dev.fleetcast.engine.source.IdRange;

/** A contiguous run of ids: the unit of work, of output and of resuming. */
public record Chunk(int index, IdRange ids, int series, long rows) {}
