package dev.fleetcast.engine.source;

import org.jspecify.annotations.Nullable;

/**
 * What a source says of itself without being read.
 *
 * @param kind such as "2 CSV files" or "BigQuery view"
 * @param rows in the whole source, if known
 * @param bytes that one pass over the projected columns scans, if known
 * @param billed whether scanning costs money
 * @param prunesById whether reading a range of ids skips the other rows
 * @param copied whether a run first copies it
 */
public record SourceFacts(
    String kind,
    @Nullable Long rows,
    @Nullable Long bytes,
    boolean billed,
    boolean prunesById,
    boolean copied) {}
