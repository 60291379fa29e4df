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

/**
 * One chunk's rows in the order they arrived. Filled by the readers, then drained by one fitter.
 */
public final class ChunkBuffer {
  /** Every unfinished chunk has a page on the heap, so wider rows make a page of fewer. */
  private static final int PAGE_WORDS = 6_144;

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

  static int pageWords(int valueColumns) {
    return PAGE_WORDS - PAGE_WORDS % (KEY_WORDS + valueColumns);
  }

  public Chunk chunk() {
    return chunk;
  }

  private boolean isComplete() {
    return rows == chunk.rows();
  }

  /** Returns the new series' number. */
  synchronized int addSeries(String id) {
    if (isComplete() || ids.size() == chunk.series()) {
      throw mismatch("more");
    }
    ids.add(id);
    return ids.size() - 1;
  }

  /**
   * Adds some of a batch's rows, and returns whether they complete the chunk.
   *
   * @param picks from {@code from} to {@code to}: a row in the high half, its series in the low
   */
  synchronized boolean addRows(RowBatch batch, long[] picks, int from, int to) {
    if (rows + (to - from) > chunk.rows()) {
      throw mismatch("more");
    }
    for (int next = from; next < to; ) {
      if (page.length == 0) {
        page = new long[pool.pageWords()];
      }
      int count = Math.min(to - next, (page.length - used) / rowWords);
      fillPage(batch, picks, next, next + count);
      next += count;
      rows += count;
      used += count * rowWords;
      if (used == page.length || isComplete()) {
        pages.add(pool.hold(page, used));
        used = 0;
      }
    }
    return isComplete();
  }

  private void fillPage(RowBatch batch, long[] picks, int from, int to) {
    for (int i = from, at = used; i < to; i++, at += rowWords) {
      int series = (int) picks[i];
      rowsBySeries[series]++;
      page[at] = series;
      page[at + 1] = batch.time((int) (picks[i] >> Integer.SIZE));
    }
    for (int word = KEY_WORDS; word < rowWords; word++) {
      for (int i = from, at = used + word; i < to; i++, at += rowWords) {
        page[at] =
            Double.doubleToRawLongBits(
                batch.value(word - KEY_WORDS, (int) (picks[i] >> Integer.SIZE)));
      }
    }
  }

  synchronized void requireComplete() {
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
    long[] times = new long[Math.toIntExact(rows)];
    double[][] values = new double[rowWords - KEY_WORDS][times.length];
    SeriesRows[] series = new SeriesRows[ids.size()];
    int[] nextRow = new int[series.length];
    for (int i = 0, start = 0; i < series.length; start += rowsBySeries[i++]) {
      series[i] = new SeriesRows(ids.get(i), times, values, start, rowsBySeries[i]);
      nextRow[i] = start;
    }
    int[] destinations = new int[PAGE_WORDS / rowWords];
    long[] words = page;
    page = NO_PAGE;
    while (!pages.isEmpty()) {
      int count = pages.remove().takeInto(words) / rowWords;
      for (int row = 0; row < count; row++) {
        destinations[row] = nextRow[(int) words[row * rowWords]]++;
        times[destinations[row]] = words[row * rowWords + 1];
      }
      for (int column = 0; column < values.length; column++) {
        for (int row = 0; row < count; row++) {
          values[column][destinations[row]] =
              Double.longBitsToDouble(words[row * rowWords + KEY_WORDS + column]);
        }
      }
    }
    ids.clear();
    Arrays.sort(series, Comparator.comparing(SeriesRows::id, IdRange.ORDER));
    return Arrays.asList(series);
  }
}
