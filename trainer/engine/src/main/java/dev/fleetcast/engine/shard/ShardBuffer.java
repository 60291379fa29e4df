package dev.fleetcast.engine.shard;

import dev.fleetcast.engine.source.IdRange;
import dev.fleetcast.engine.source.RowBatch;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * Sorts a worker's rows, which come in any order, into its chunks. A chunk is handed on as soon as
 * it has the rows that the manifest promised, so fitting overlaps reading. Thread-safe.
 */
public final class ShardBuffer implements Consumer<RowBatch>, AutoCloseable {
  private final PagePool pool;
  private final ChunkBuffer[] buffers;
  private final NavigableMap<String, Integer> buffersByFirstId = new TreeMap<>(IdRange.ORDER);

  /**
   * A place has the buffer's position in its high half, and the series' number in the low. An id
   * that no listed chunk holds has the position after the last.
   */
  private final IdTable places = new IdTable(this::newPlace);

  private final Consumer<ChunkBuffer> onComplete;

  /**
   * Drops the rows of any chunk that is not listed.
   *
   * @param budgetBytes rows that wait beyond this go to a temporary file
   * @param onComplete called on any of the threads that bring rows
   */
  public ShardBuffer(
      List<Chunk> chunks, int valueColumns, long budgetBytes, Consumer<ChunkBuffer> onComplete) {
    this.pool = new PagePool(ChunkBuffer.pageWords(valueColumns), budgetBytes);
    this.onComplete = onComplete;
    buffers = new ChunkBuffer[chunks.size()];
    for (int i = 0; i < buffers.length; i++) {
      buffers[i] = new ChunkBuffer(chunks.get(i), valueColumns, pool);
      buffersByFirstId.put(chunks.get(i).ids().first(), i);
    }
  }

  /** Sorts the batch by chunk first, so that each is locked once and written in sequence. */
  @Override
  public void accept(RowBatch batch) {
    long[] placeOfRow = places.valuesOf(batch);
    int[] cursors = new int[buffers.length + 2];
    for (long place : placeOfRow) {
      cursors[(int) (place >> Integer.SIZE) + 1]++;
    }
    for (int i = 1; i < cursors.length; i++) {
      cursors[i] += cursors[i - 1];
    }
    long[] picks = new long[placeOfRow.length];
    for (int row = 0; row < picks.length; row++) {
      long place = placeOfRow[row];
      picks[cursors[(int) (place >> Integer.SIZE)]++] = pair(row, (int) place);
    }
    for (int i = 0, from = 0; i < buffers.length; from = cursors[i++]) {
      if (from < cursors[i] && buffers[i].addRows(batch, picks, from, cursors[i])) {
        onComplete.accept(buffers[i]);
      }
    }
  }

  private long newPlace(String id) {
    Map.Entry<String, Integer> nearest = buffersByFirstId.floorEntry(id);
    if (nearest == null
        || IdRange.ORDER.compare(id, buffers[nearest.getValue()].chunk().ids().last()) > 0) {
      return pair(buffers.length, 0);
    }
    return pair(nearest.getValue(), buffers[nearest.getValue()].addSeries(id));
  }

  private static long pair(int high, int low) {
    return ((long) high << Integer.SIZE) | low;
  }

  /** Fails unless every chunk got all of its rows. */
  public void requireComplete() {
    Arrays.stream(buffers).forEach(ChunkBuffer::requireComplete);
  }

  @Override
  public void close() {
    pool.close();
  }
}
