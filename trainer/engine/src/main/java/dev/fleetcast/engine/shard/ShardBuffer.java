package dev.fleetcast.engine.shard;

import dev.fleetcast.engine.source.IdRange;
import dev.fleetcast.engine.source.RowBatch;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Sorts a worker's rows, which come in any order, into its chunks. A chunk is handed on as soon as
 * it has the rows that the manifest promised, so fitting overlaps reading.
 */
public final class ShardBuffer implements Consumer<RowBatch>, AutoCloseable {
  private record Slot(ChunkBuffer buffer, int series) {}

  private final PagePool pool;
  private final NavigableMap<String, ChunkBuffer> byFirstId = new TreeMap<>(IdRange.ORDER);
  private final Map<String, Slot> slots = new HashMap<>();
  private final Consumer<ChunkBuffer> onComplete;

  /**
   * Drops the rows of any chunk that is not listed.
   *
   * @param budgetBytes rows that wait beyond this go to a temporary file
   */
  public ShardBuffer(
      List<Chunk> chunks, int valueColumns, long budgetBytes, Consumer<ChunkBuffer> onComplete) {
    this.pool = new PagePool(budgetBytes);
    this.onComplete = onComplete;
    chunks.forEach(
        chunk -> byFirstId.put(chunk.ids().first(), new ChunkBuffer(chunk, valueColumns, pool)));
  }

  @Override
  public synchronized void accept(RowBatch batch) {
    int from = 0;
    while (from < batch.size()) {
      int to = batch.endOfRun(from);
      Slot slot = slotOf(batch.id(from));
      if (slot != null) {
        slot.buffer.addRows(slot.series, batch, from, to);
        if (slot.buffer.isComplete()) {
          slot.buffer.ids().forEach(slots::remove);
          onComplete.accept(slot.buffer);
        }
      }
      from = to;
    }
  }

  private @Nullable Slot slotOf(String id) {
    Slot slot = slots.get(id);
    if (slot == null) {
      Map.Entry<String, ChunkBuffer> nearest = byFirstId.floorEntry(id);
      if (nearest != null
          && IdRange.ORDER.compare(id, nearest.getValue().chunk().ids().last()) <= 0) {
        slot = new Slot(nearest.getValue(), nearest.getValue().addSeries(id));
        slots.put(id, slot);
      }
    }
    return slot;
  }

  /** Fails unless every chunk got all of its rows. */
  public synchronized void requireComplete() {
    byFirstId.values().forEach(ChunkBuffer::requireComplete);
  }

  @Override
  public void close() {
    pool.close();
  }
}
