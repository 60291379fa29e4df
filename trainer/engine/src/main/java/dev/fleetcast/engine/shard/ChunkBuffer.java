package dev.fleetcast.engine.shard;

import dev.fleetcast.engine.RunException;
import dev.fleetcast.engine.Text;
import dev.fleetcast.engine.source.IdRange;
import dev.fleetcast.engine.source.RowBatch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;

/** One chunk's rows in the order they arrived. Filled by the reader, then drained by one fitter. */
public final class ChunkBuffer {
  private static final int PAGE_ROWS = 2_048;
  private static final long[] NO_PAGE = {};

  /** A row is its series' number, its time, then its values. */
  private static final int KEY_WORDS = 2;

  private final Chunk chunk;
  private final PagePool pool;
  private final int rowWords;
  private final List<String> ids = new ArrayList<>();
  private final int[] rowsBySeries;
  private final Deque<PagePool.Page> pages = new ArrayDeque<>();
  private long[] page = NO_PAGE;
  private int used;
  private long rows;

  ChunkBuffer(Chunk chunk, int valueColumns, PagePool pool) {
    this.chunk = chunk;
    this.pool = pool;
    rowWords = KEY_WORDS + valueColumns;
    rowsBySeries = new int[chunk.series()];
  }

  public Chunk chunk() {
    return chunk;
  }

  boolean isComplete() {
    return rows == chunk.rows();
  }

  /** Returns the new series' number. */
  int addSeries(String id) {
    if (isComplete() || ids.size() == chunk.series()) {
      throw mismatch("more");
    }
    ids.add(id);
    return ids.size() - 1;
  }

  void addRows(int series, RowBatch batch, int from, int to) {
    if (rows + (to - from) > chunk.rows()) {
      throw mismatch("more");
    }
    for (int row = from; row < to; row++) {
      if (page.length == 0) {
        page = new long[(int) Math.min(PAGE_ROWS, chunk.rows() - rows) * rowWords];
      }
      page[used] = series;
      page[used + 1] = batch.time(row);
      for (int word = KEY_WORDS; word < rowWords; word++) {
        page[used + word] = Double.doubleToRawLongBits(batch.value(word - KEY_WORDS, row));
      }
      used += rowWords;
      rows++;
      if (used == page.length) {
        pages.add(pool.hold(page));
        page = NO_PAGE;
        used = 0;
      }
    }
    rowsBySeries[series] += to - from;
  }

  void requireComplete() {
    if (!isComplete()) {
      throw mismatch(Text.format("%,d", rows));
    }
  }

  private RunException mismatch(String found) {
    return new RunException(
        Text.format(
            "Chunk %d (ids %s to %s) had %,d rows when the run was prepared, but this worker read"
                + " %s. The source changed, or this worker sees other rows. Start a new run.",
            chunk.index(),
            Text.quote(chunk.ids().first()),
            Text.quote(chunk.ids().last()),
            chunk.rows(),
            found));
  }

  /** Gathers the rows by series, in id order, and frees the pages. */
  public List<SeriesRows> drain() {
    SeriesRows[] series = new SeriesRows[ids.size()];
    Arrays.setAll(series, i -> new SeriesRows(ids.get(i), rowsBySeries[i], rowWords - KEY_WORDS));
    int[] filled = new int[series.length];
    while (!pages.isEmpty()) {
      long[] words = pages.remove().take();
      for (int at = 0; at < words.length; at += rowWords) {
        SeriesRows target = series[(int) words[at]];
        int row = filled[(int) words[at]]++;
        target.times[row] = words[at + 1];
        for (int word = KEY_WORDS; word < rowWords; word++) {
          target.values[word - KEY_WORDS][row] = Double.longBitsToDouble(words[at + word]);
        }
      }
    }
    ids.clear();
    Arrays.sort(series, Comparator.comparing(SeriesRows::id, IdRange.ORDER));
    return Arrays.asList(series);
  }
}
