package dev.fleetcast.engine.shard;

import dev.fleetcast.engine.RunException;
import dev.fleetcast.engine.Text;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Holds full pages of rows in memory up to a budget, and on disk beyond it. Thread-safe. */
final class PagePool implements AutoCloseable {
  /** A page that can be taken back once. */
  interface Page {
    long[] take();
  }

  private final AtomicLong freeBytes;
  private @Nullable FileChannel spill;
  private long spilledBytes;

  PagePool(long budgetBytes) {
    freeBytes = new AtomicLong(budgetBytes);
  }

  /** Takes over the array. */
  Page hold(long[] words) {
    int bytes = words.length * Long.BYTES;
    if (freeBytes.get() < bytes) {
      return spill(words, bytes);
    }
    freeBytes.addAndGet(-bytes);
    return () -> {
      freeBytes.addAndGet(bytes);
      return words;
    };
  }

  private synchronized Page spill(long[] words, int bytes) {
    try {
      if (spill == null) {
        // On Unix this unlinks the file at once, so even a killed process leaves no data behind.
        spill =
            FileChannel.open(
                Files.createTempFile("fleetcast-", ".spill"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
      }
      ByteBuffer buffer = ByteBuffer.allocate(bytes).order(ByteOrder.nativeOrder());
      buffer.asLongBuffer().put(words);
      long position = spilledBytes;
      while (buffer.hasRemaining()) {
        spilledBytes += spill.write(buffer, spilledBytes);
      }
      FileChannel file = spill;
      return () -> readBack(file, position, bytes);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private static long[] readBack(FileChannel file, long position, int bytes) {
    ByteBuffer buffer = ByteBuffer.allocate(bytes).order(ByteOrder.nativeOrder());
    try {
      while (buffer.hasRemaining()) {
        if (file.read(buffer, position + buffer.position()) < 0) {
          throw new EOFException();
        }
      }
    } catch (IOException e) {
      throw failure(e);
    }
    long[] words = new long[bytes / Long.BYTES];
    buffer.flip().asLongBuffer().get(words);
    return words;
  }

  private static RunException failure(IOException e) {
    return new RunException(
        Text.format(
            "Cannot keep rows in %s: %s. Free some space there or set TMPDIR, then run the same"
                + " command again.",
            System.getProperty("java.io.tmpdir"), e.getMessage()),
        e);
  }

  @Override
  public synchronized void close() {
    try {
      if (spill != null) {
        spill.close();
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }
}
