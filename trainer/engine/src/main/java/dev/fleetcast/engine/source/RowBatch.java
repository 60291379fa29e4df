package dev.fleetcast.engine.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.VarCharVector;

/** Some rows of a panel in flat heap arrays, which the next batch reuses. */
public final class RowBatch {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private byte[] idBytes = new byte[0];
  private int[] idOffsets = new int[1];
  private long[] times = new long[0];
  private final double[][] values;
  private int size;

  public RowBatch(int valueColumns) {
    values = new double[valueColumns][0];
  }

  /**
   * Copies from Arrow in bulk, which costs far less than a checked read of each value.
   *
   * @param ids with no nulls
   * @param micros 64-bit times, with no nulls
   * @param columns doubles, or texts, which become their {@link TextKey}s
   */
  public void load(
      VarCharVector ids, BaseFixedWidthVector micros, List<? extends FieldVector> columns) {
    size = ids.getValueCount();
    if (size == 0) {
      return;
    }
    if (times.length < size) {
      idOffsets = new int[size + 1];
      times = new long[size];
      Arrays.setAll(values, column -> new double[size]);
    }
    view(ids.getOffsetBuffer(), (size + 1) * Integer.BYTES)
        .asIntBuffer()
        .get(idOffsets, 0, size + 1);
    // The last id's last word may reach past its end.
    if (idBytes.length < idOffsets[size] + Long.BYTES) {
      idBytes = new byte[idOffsets[size] * 2 + Long.BYTES];
    }
    ids.getDataBuffer().getBytes(0, idBytes, 0, idOffsets[size]);
    view(micros.getDataBuffer(), size * Long.BYTES).asLongBuffer().get(times, 0, size);
    for (int column = 0; column < values.length; column++) {
      if (columns.get(column) instanceof VarCharVector texts) {
        hash(texts, values[column]);
      } else {
        copy((Float8Vector) columns.get(column), values[column]);
      }
    }
  }

  private void hash(VarCharVector from, double[] to) {
    int[] offsets = new int[size + 1];
    view(from.getOffsetBuffer(), offsets.length * Integer.BYTES).asIntBuffer().get(offsets);
    byte[] utf8 = new byte[offsets[size]];
    from.getDataBuffer().getBytes(0, utf8);
    boolean hasNulls = from.getNullCount() > 0;
    for (int row = 0; row < size; row++) {
      to[row] =
          hasNulls && from.isNull(row)
              ? TextKey.EMPTY
              : TextKey.of(utf8, offsets[row], offsets[row + 1]);
    }
  }

  private void copy(Float8Vector from, double[] to) {
    view(from.getDataBuffer(), size * Double.BYTES).asDoubleBuffer().get(to, 0, size);
    if (from.getNullCount() > 0) {
      for (int row = 0; row < size; row++) {
        if (from.isNull(row)) {
          to[row] = Double.NaN;
        }
      }
    }
  }

  private static ByteBuffer view(ArrowBuf buffer, int bytes) {
    return buffer.nioBuffer(0, bytes).order(ByteOrder.nativeOrder());
  }

  public int size() {
    return size;
  }

  public String id(int row) {
    return new String(idBytes, idOffsets[row], idOffsets[row + 1] - idOffsets[row], UTF_8);
  }

  /** In UTF-8 bytes. */
  public int idLength(int row) {
    return idOffsets[row + 1] - idOffsets[row];
  }

  /** An id's bytes, eight at a time. Past its end they are zero, for any word. */
  public long idWord(int row, int word) {
    int end = idOffsets[row + 1];
    int start = Math.min(end, idOffsets[row] + word * Long.BYTES);
    // Two shifts, since one by 64 would shift nothing.
    int half = Math.min(Long.BYTES, end - start) * (Byte.SIZE / 2);
    return (long) WORDS.get(idBytes, start) & ~(-1L << half << half);
  }

  public long time(int row) {
    return times[row];
  }

  /** NaN where the source has no value. */
  public double value(int column, int row) {
    return values[column][row];
  }
}
