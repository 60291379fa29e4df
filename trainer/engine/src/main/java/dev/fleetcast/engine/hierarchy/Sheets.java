package dev.fleetcast.engine.hierarchy;

import dev.fleetcast.engine.Scratch;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * Tables of numbers with a row for each node, in a temporary file. Drafts come a chunk at a time
 * with all their windows, and reconciling needs one window with all nodes. Thread-safe.
 */
final class Sheets implements AutoCloseable {
  private static final int BUFFER_NUMBERS = 1 << 16;

  private final int nodes;
  private final Scratch scratch = new Scratch();
  private final Path path = scratch.file("sheets");
  private final FileChannel file;
  private final Map<Key, Long> offsets = new HashMap<>();
  private long size;

  /** What a sheet holds. NaN stands for nothing. */
  enum Kind {
    /** A fold's actuals. */
    ACTUALS,
    /** Seasonal naive's forecast, which stands in for an unknown actual. */
    STAND_INS,
    FLOORS,
    CAPS,
    /** A base model's or a reconciled one's forecasts. */
    POINTS,
    /** A reconciled model's whole numbers. */
    ROUNDED,
    /** A base model's errors in a fold. */
    ERRORS,
    /** One number: the variance that a base model's band implies. */
    VARIANCES,
    /** One number: the share of an aggregate that its leaves with a forecast make up. */
    COVERED
  }

  /**
   * Names a sheet.
   *
   * @param model empty for a sheet that all models share
   */
  record Key(Kind kind, String model, Slot slot) {
    int width() {
      return kind == Kind.VARIANCES || kind == Kind.COVERED ? 1 : slot.steps();
    }
  }

  Sheets(int nodes) {
    this.nodes = nodes;
    try {
      file =
          FileChannel.open(
              path,
              StandardOpenOption.CREATE_NEW,
              StandardOpenOption.READ,
              StandardOpenOption.WRITE);
    } catch (IOException e) {
      scratch.close();
      throw Scratch.cannotWrite(path, e);
    }
  }

  static double[][] blank(int rows, int width) {
    double[][] blank = new double[rows][width];
    for (double[] row : blank) {
      Arrays.fill(row, Double.NaN);
    }
    return blank;
  }

  void write(Key key, int firstNode, double[][] rows) {
    int batch = Math.max(1, BUFFER_NUMBERS / key.width());
    ByteBuffer bytes = buffer(Math.min(batch, rows.length), key);
    for (int from = 0; from < rows.length; from += batch) {
      DoubleBuffer numbers = bytes.clear().asDoubleBuffer();
      for (int row = from; row < Math.min(rows.length, from + batch); row++) {
        numbers.put(rows[row]);
      }
      bytes.limit(numbers.position() * Double.BYTES);
      long start = positionOf(key, firstNode + from);
      try {
        while (bytes.hasRemaining()) {
          file.write(bytes, start + bytes.position());
        }
      } catch (IOException e) {
        throw Scratch.cannotWrite(path, e);
      }
    }
  }

  double[][] read(Key key) {
    return read(key, 0, nodes);
  }

  /** Rows that have been written. */
  double[][] read(Key key, int firstNode, int count) {
    double[][] rows = new double[count][key.width()];
    int batch = Math.max(1, BUFFER_NUMBERS / key.width());
    ByteBuffer bytes = buffer(Math.min(batch, count), key);
    for (int from = 0; from < count; from += batch) {
      int to = Math.min(count, from + batch);
      bytes.clear().limit((to - from) * key.width() * Double.BYTES);
      long start = positionOf(key, firstNode + from);
      try {
        while (bytes.hasRemaining()) {
          if (file.read(bytes, start + bytes.position()) < 0) {
            throw new EOFException(key.toString());
          }
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      DoubleBuffer numbers = bytes.flip().asDoubleBuffer();
      for (int row = from; row < to; row++) {
        numbers.get(rows[row]);
      }
    }
    return rows;
  }

  private static ByteBuffer buffer(int rows, Key key) {
    return ByteBuffer.allocate(rows * key.width() * Double.BYTES).order(ByteOrder.nativeOrder());
  }

  private synchronized long positionOf(Key key, int node) {
    long row = (long) key.width() * Double.BYTES;
    if (offsets.putIfAbsent(key, size) == null) {
      size += nodes * row;
    }
    return offsets.getOrDefault(key, 0L) + node * row;
  }

  @Override
  public void close() {
    try (scratch) {
      file.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
