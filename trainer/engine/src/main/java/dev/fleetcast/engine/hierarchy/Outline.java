package dev.fleetcast.engine.hierarchy;

import dev.fleetcast.engine.shard.Chunk;
import java.util.List;

/**
 * What {@code prepare} learns of a hierarchy, for {@code publish}. Windows are the folds by id, and
 * then the future.
 *
 * @param chunks those of the aggregates, numbered after the panel's
 * @param unsure by aggregate, the positions that are not scored
 * @param sizes by window and leaf; see {@link Leaf#sizeAt}
 * @param totalShares by window and leaf; see {@link Leaf#sharesOf}
 * @param middleShares the same in the middle level
 * @param notes sentences for the run's summary
 */
@SuppressWarnings("ArrayRecordComponent")
public record Outline(
    Tree tree,
    List<Chunk> chunks,
    int[][] unsure,
    double[][] sizes,
    double[][] totalShares,
    double[][] middleShares,
    List<String> notes) {}
