package dev.fleetcast.engine.shard;

import dev.fleetcast.engine.source.IdRange;
import dev.fleetcast.engine.source.RowBatch;
import java.util.ArrayList;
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
  private final IdTable ids = new IdTable();

  /** By id number; null for an id that no listed chunk holds. */
  private final List<@Nullable Slot> slots = new ArrayList<>();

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
      int number = ids.numberOf(batch, from);
      if (number == slots.size()) {
        slots.add(newSlot(batch.id(from)));
      }
      Slot slot = slots.get(number);
      if (slot != null) {
        slot.buffer.addRows(slot.series, batch, from, to);
        if (slot.buffer.isComplete()) {
          onComplete.accept(slot.buffer);
        }
      }
      from = to;
    }
  }

  private @Nullable Slot newSlot(String id) {
    Map.Entry<String, ChunkBuffer> nearest = byFirstId.floorEntry(id);
    if (nearest == null || IdRange.ORDER.compare(id, nearest.getValue().chunk().ids().last()) > 0) {
      return null;
    }
    return new Slot(nearest.getValue(), nearest.getValue().addSeries(id));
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
