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
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Holds copies of pages: up to a budget outside the heap, where the garbage collector does not move
 * them again and again, and on disk beyond it. Thread-safe.
 */
final class PagePool implements AutoCloseable {
  /** A page that can be taken back once. */
  interface Page {
    /** Copies the page into the array, and returns its length. */
    int takeInto(long[] words);
  }

  private final int pageBytes;
  private final Deque<ByteBuffer> freeFrames = new ArrayDeque<>();
  private long unallocatedFrames;
  private @Nullable FileChannel spill;
  private long spilledBytes;

  PagePool(int pageWords, long budgetBytes) {
    pageBytes = pageWords * Long.BYTES;
    unallocatedFrames = budgetBytes / pageBytes;
  }

  int pageWords() {
    return pageBytes / Long.BYTES;
  }

  Page hold(long[] words, int length) {
    ByteBuffer frame = claimFrame();
    if (frame == null) {
      return spill(words, length);
    }
    frame.asLongBuffer().put(words, 0, length);
    return into -> {
      frame.asLongBuffer().get(into, 0, length);
      release(frame);
      return length;
    };
  }

  private synchronized @Nullable ByteBuffer claimFrame() {
    if (freeFrames.isEmpty() && unallocatedFrames > 0) {
      unallocatedFrames--;
      return ByteBuffer.allocateDirect(pageBytes).order(ByteOrder.nativeOrder());
    }
    return freeFrames.poll();
  }

  private synchronized void release(ByteBuffer frame) {
    freeFrames.push(frame);
  }

  private synchronized Page spill(long[] words, int length) {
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
      ByteBuffer buffer = heapBuffer(length);
      buffer.asLongBuffer().put(words, 0, length);
      long position = spilledBytes;
      while (buffer.hasRemaining()) {
        spilledBytes += spill.write(buffer, spilledBytes);
      }
      FileChannel file = spill;
      return into -> readBack(file, position, into, length);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private static int readBack(FileChannel file, long position, long[] words, int length) {
    ByteBuffer buffer = heapBuffer(length);
    try {
      while (buffer.hasRemaining()) {
        if (file.read(buffer, position + buffer.position()) < 0) {
          throw new EOFException();
        }
      }
    } catch (IOException e) {
      throw failure(e);
    }
    buffer.flip().asLongBuffer().get(words, 0, length);
    return length;
  }

  private static ByteBuffer heapBuffer(int words) {
    return ByteBuffer.allocate(words * Long.BYTES).order(ByteOrder.nativeOrder());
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
