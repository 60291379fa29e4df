package dev.fleetcast.bigquery;

import dev.fleetcast.engine.calendar.Times;
import dev.fleetcast.engine.source.RowBatch;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.BitVectorHelper;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** Turns one stream's Arrow batches into the engine's rows. Columns are bound by name. */
public final class RowDecoder implements ArrowReads.StreamSink {
  private final List<String> columns;
  private final IntPredicate isText;
  private final Consumer<RowBatch> sink;
  private final RowBatch rows;

  /**
   * Takes the names of the id, the time, then the values. No id or time may be NULL.
   *
   * @param isText which of the values are categories, though they may arrive as integers
   */
  public RowDecoder(List<String> columns, IntPredicate isText, Consumer<RowBatch> sink) {
    this.isText = isText;
    this.columns = columns;
    this.sink = sink;
    rows = new RowBatch(columns.size() - 2);
  }

  @Override
  public void accept(VectorSchemaRoot batch) {
    List<FieldVector> given = columns.stream().map(batch::getVector).toList();
    List<FieldVector> converted = new ArrayList<>();
    try {
      VarCharVector ids = asText(given.get(0), converted);
      BaseFixedWidthVector times = asMicros(given.get(1), converted);
      List<FieldVector> values = new ArrayList<>();
      for (FieldVector column : given.subList(2, given.size())) {
        values.add(
            isText.test(values.size()) ? asText(column, converted) : asDoubles(column, converted));
      }
      rows.load(ids, times, values);
    } finally {
      converted.forEach(FieldVector::close);
    }
    sink.accept(rows);
  }

  private static VarCharVector asText(FieldVector from, List<FieldVector> converted) {
    if (from instanceof VarCharVector text) {
      return text;
    }
    VarCharVector to = new VarCharVector("", from.getAllocator());
    converted.add(to);
    LongBuffer numbers = data(from).asLongBuffer();
    byte[] digits = new byte[Long.toString(Long.MIN_VALUE).length()];
    int size = from.getValueCount();
    to.allocateNew((long) size * digits.length, size);
    for (int row = 0; row < size; row++) {
      int start = spell(numbers.get(row), digits);
      to.set(row, digits, start, digits.length - start);
    }
    to.setValueCount(size);
    to.getValidityBuffer().setBytes(0, from.getValidityBuffer(), 0, (size + 7) / 8);
    return to;
  }

  /** Writes a number at the end of the array, and returns where it starts. */
  private static int spell(long number, byte[] digits) {
    int start = digits.length;
    long rest = number;
    do {
      digits[--start] = (byte) ('0' + Math.abs(rest % 10));
      rest /= 10;
    } while (rest != 0);
    if (number < 0) {
      digits[--start] = '-';
    }
    return start;
  }

  private static BaseFixedWidthVector asMicros(FieldVector from, List<FieldVector> converted) {
    if (!(from instanceof DateDayVector)) {
      return (BaseFixedWidthVector) from;
    }
    BigIntVector to = like(from, new BigIntVector("", from.getAllocator()), converted);
    IntBuffer days = data(from).asIntBuffer();
    LongBuffer micros = data(to).asLongBuffer();
    for (int row = 0; row < from.getValueCount(); row++) {
      micros.put(row, days.get(row) * Times.DAY);
    }
    return to;
  }

  private static Float8Vector asDoubles(FieldVector from, List<FieldVector> converted) {
    if (from instanceof Float8Vector doubles) {
      return doubles;
    }
    Float8Vector to = like(from, new Float8Vector("", from.getAllocator()), converted);
    DoubleBuffer values = data(to).asDoubleBuffer();
    if (from instanceof BitVector flags) {
      for (int row = 0; row < from.getValueCount(); row++) {
        values.put(row, BitVectorHelper.get(flags.getDataBuffer(), row));
      }
      return to;
    }
    LongBuffer words = data(asMicros(from, converted)).asLongBuffer();
    Decimals decimals =
        from.getField().getType() instanceof ArrowType.Decimal type
            ? new Decimals(type.getBitWidth(), type.getScale())
            : null;
    for (int row = 0; row < from.getValueCount(); row++) {
      values.put(row, decimals == null ? (double) words.get(row) : decimals.toDouble(words, row));
    }
    return to;
  }

  /** Gives {@code to} the length and the NULLs of {@code from}. */
  private static <V extends BaseFixedWidthVector> V like(
      FieldVector from, V to, List<FieldVector> converted) {
    converted.add(to);
    int size = from.getValueCount();
    to.allocateNew(size);
    to.getValidityBuffer().setBytes(0, from.getValidityBuffer(), 0, (size + 7) / 8);
    to.setValueCount(size);
    return to;
  }

  private static ByteBuffer data(FieldVector vector) {
    int bytes = vector.getValueCount() * ((BaseFixedWidthVector) vector).getTypeWidth();
    return vector.getDataBuffer().nioBuffer(0, bytes).order(ByteOrder.nativeOrder());
  }
}
