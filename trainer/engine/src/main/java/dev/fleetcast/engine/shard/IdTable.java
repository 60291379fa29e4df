package dev.fleetcast.engine.shard;

import dev.fleetcast.engine.source.RowBatch;
import java.util.Arrays;
import java.util.BitSet;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.ToLongFunction;

/**
 * Remembers a value for each id. Thread-safe.
 *
 * <p>Shuffled rows need one look-up each, and a look-up mostly waits for memory. So the table is
 * two flat arrays, and a batch takes each step of the look-up in a short loop of its own, in which
 * the processor overlaps the waits of many rows.
 */
public final class IdTable {
  private static final int FIRST_CAPACITY = 1 << 10;

  /** Sparse, since a second probe is a mispredicted branch. */
  private static final int SLOTS_PER_ID = 3;

  /** Few enough that what one loop fetched is still in the cache for the next. */
  private static final int BLOCK_ROWS = 256;

  /** Most ids fit in these words, which are handled with no loop and no branch on the length. */
  private static final int HEAD_WORDS = 3;

  /** An entry is the value, the id's head, its length in bytes, then any further words of it. */
  private static final int LENGTH = 1 + HEAD_WORDS;

  /** 2^64 divided by the golden ratio. */
  private static final long MIXER = 0x9E3779B97F4A7C15L;

  private final ToLongFunction<String> valueOfNewId;
  private final ReadWriteLock lock = new ReentrantReadWriteLock();

  /** An id's hash in the high half and the start of its entry in the low half; 0 is free. */
  private long[] slots = new long[FIRST_CAPACITY];

  /** Free slots lead to the first entry, whose length is that of no id. */
  private long[] entries = {0, 0, 0, 0, -1};

  private int end = entries.length;
  private int size;

  /** Calls the function once for each id, one call at a time. */
  public IdTable(ToLongFunction<String> valueOfNewId) {
    this.valueOfNewId = valueOfNewId;
  }

  /** The value of each row's id. */
  public long[] valuesOf(RowBatch batch) {
    long[] values = new long[batch.size()];
    BitSet missed = new BitSet();
    long[] scratch = new long[BLOCK_ROWS];
    int[] found = new int[BLOCK_ROWS];
    lock.readLock().lock();
    try {
      for (int from = 0; from < values.length; from += BLOCK_ROWS) {
        int rows = Math.min(BLOCK_ROWS, values.length - from);
        findByHash(batch, from, rows, scratch, found);
        for (int i = 0; i < rows; i++) {
          values[from + i] = entries[found[i]];
          scratch[i] = entries[found[i] + LENGTH];
        }
        markMisses(batch, from, rows, scratch, found, missed);
      }
    } finally {
      lock.readLock().unlock();
    }
    if (!missed.isEmpty()) {
      lock.writeLock().lock();
      try {
        for (int row = missed.nextSetBit(0); row >= 0; row = missed.nextSetBit(row + 1)) {
          int entry = findOrAdd(batch, row);
          values[row] = entries[entry];
        }
      } finally {
        lock.writeLock().unlock();
      }
    }
    return values;
  }

  static int hash(RowBatch batch, int row) {
    int length = batch.idLength(row);
    long hash =
        mix(mix(mix(length, batch.idWord(row, 0)), batch.idWord(row, 1)), batch.idWord(row, 2));
    for (int word = HEAD_WORDS; word < words(length); word++) {
      hash = mix(hash, batch.idWord(row, word));
    }
    return highHalf(hash * MIXER);
  }

  private static long mix(long hash, long word) {
    long product = (hash ^ word) * MIXER;
    return product ^ (product >>> Integer.SIZE);
  }

  private static int words(int length) {
    return (length + Long.BYTES - 1) >>> 3;
  }

  /** Finds, for each row, the first entry with its id's hash. */
  private void findByHash(RowBatch batch, int from, int rows, long[] firstSlots, int[] found) {
    int mask = slots.length - 1;
    for (int i = 0; i < rows; i++) {
      found[i] = hash(batch, from + i);
    }
    for (int i = 0; i < rows; i++) {
      firstSlots[i] = slots[found[i] & mask];
    }
    for (int i = 0; i < rows; i++) {
      int hash = found[i];
      int at = hash;
      long slot = firstSlots[i];
      while (highHalf(slot) != hash && slot != 0) {
        slot = slots[++at & mask];
      }
      found[i] = (int) slot;
    }
  }

  /** Marks the rows whose id is new, or shares its hash with another. */
  private void markMisses(
      RowBatch batch, int from, int rows, long[] lengths, int[] found, BitSet missed) {
    for (int i = 0; i < rows; i++) {
      if (!holds(found[i], lengths[i], batch, from + i)) {
        missed.set(from + i);
      }
    }
  }

  private boolean holds(int entry, long entryLength, RowBatch batch, int row) {
    int length = batch.idLength(row);
    if (entryLength != length) {
      return false;
    }
    long difference =
        (entries[entry + 1] ^ batch.idWord(row, 0))
            | (entries[entry + 2] ^ batch.idWord(row, 1))
            | (entries[entry + 3] ^ batch.idWord(row, 2));
    for (int word = HEAD_WORDS; word < words(length); word++) {
      difference |= entries[entry + 2 + word] ^ batch.idWord(row, word);
    }
    return difference == 0;
  }

  private int findOrAdd(RowBatch batch, int row) {
    int hash = hash(batch, row);
    int mask = slots.length - 1;
    int at = hash & mask;
    for (; slots[at] != 0; at = (at + 1) & mask) {
      int entry = (int) slots[at];
      if (highHalf(slots[at]) == hash && holds(entry, entries[entry + LENGTH], batch, row)) {
        return entry;
      }
    }
    int entry = append(batch, row);
    slots[at] = ((long) hash << Integer.SIZE) | entry;
    if (++size > slots.length / SLOTS_PER_ID) {
      grow();
    }
    return entry;
  }

  private int append(RowBatch batch, int row) {
    long value = valueOfNewId.applyAsLong(batch.id(row));
    int length = batch.idLength(row);
    int words = Math.max(HEAD_WORDS, words(length));
    int needed = Math.addExact(end, 2 + words);
    if (needed > entries.length) {
      entries = Arrays.copyOf(entries, Math.addExact(needed, needed / 2));
    }
    int entry = end;
    entries[end++] = value;
    for (int word = 0; word < HEAD_WORDS; word++) {
      entries[end++] = batch.idWord(row, word);
    }
    entries[end++] = length;
    for (int word = HEAD_WORDS; word < words; word++) {
      entries[end++] = batch.idWord(row, word);
    }
    return entry;
  }

  private void grow() {
    long[] old = slots;
    slots = new long[2 * old.length];
    int mask = slots.length - 1;
    for (long slot : old) {
      if (slot != 0) {
        int at = highHalf(slot) & mask;
        while (slots[at] != 0) {
          at = (at + 1) & mask;
        }
        slots[at] = slot;
      }
    }
  }

  private static int highHalf(long word) {
    return (int) (word >> Integer.SIZE);
  }
}
