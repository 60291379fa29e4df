package dev.fleetcast.engine.shard;

import dev.fleetcast.engine.source.RowBatch;
import java.util.Arrays;
import org.apache.commons.codec.digest.MurmurHash3;

/**
 * Numbers the ids in order of arrival. Shuffled rows need one look-up each, so it works on a
 * batch's bytes in place, in a few flat arrays, with no object for a row or an id.
 */
final class IdTable {
  private static final int FIRST_CAPACITY = 1 << 10;

  /** An id's hash in the high half and its number plus one in the low half; 0 is free. */
  private long[] slots = new long[FIRST_CAPACITY];

  private int[] offsets = new int[FIRST_CAPACITY];
  private byte[] bytes = new byte[FIRST_CAPACITY];
  private int size;

  /** The number of a row's id. A new id gets the count of those before it. */
  int numberOf(RowBatch batch, int row) {
    byte[] ids = batch.idBytes();
    int from = batch.idStart(row);
    int to = batch.idStart(row + 1);
    int hash = MurmurHash3.hash32x86(ids, from, to - from, 0);
    int mask = slots.length - 1;
    int at = hash & mask;
    for (; slots[at] != 0; at = (at + 1) & mask) {
      int number = (int) slots[at] - 1;
      if (hashOf(slots[at]) == hash
          && Arrays.equals(bytes, offsets[number], offsets[number + 1], ids, from, to)) {
        return number;
      }
    }
    slots[at] = ((long) hash << Integer.SIZE) | (size + 1);
    append(ids, from, to - from);
    return size - 1;
  }

  private void append(byte[] ids, int from, int length) {
    int end = Math.addExact(offsets[size], length);
    if (end > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.addExact(end, end / 2));
    }
    System.arraycopy(ids, from, bytes, offsets[size], length);
    offsets[++size] = end;
    if (2 * size >= slots.length) {
      grow();
    }
  }

  private void grow() {
    long[] old = slots;
    slots = new long[2 * old.length];
    offsets = Arrays.copyOf(offsets, old.length + 1);
    int mask = slots.length - 1;
    for (long slot : old) {
      if (slot != 0) {
        int at = hashOf(slot) & mask;
        while (slots[at] != 0) {
          at = (at + 1) & mask;
        }
        slots[at] = slot;
      }
    }
  }

  private static int hashOf(long slot) {
    return (int) (slot >> Integer.SIZE);
  }
}
