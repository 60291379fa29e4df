package dev.fleetcast.cli;

import dev.fleetcast.engine.Text;
import dev.fleetcast.engine.run.Progress;
import java.io.PrintWriter;
import java.util.concurrent.TimeUnit;

/** Progress as plain lines, few enough for a log. */
final class ProgressLines implements Progress {
  private static final long QUIET_NANOS = TimeUnit.SECONDS.toNanos(2);

  private final PrintWriter err;
  private final long started = System.nanoTime();
  private long lastLine = started;

  ProgressLines(PrintWriter err) {
    this.err = err;
  }

  @Override
  public void note(String sentence) {
    lastLine = System.nanoTime();
    err.println(Text.format("[%5.1fs] %s", (lastLine - started) / 1e9, sentence));
  }

  @Override
  public void trained(long done, long total) {
    if (done == total || System.nanoTime() - lastLine > QUIET_NANOS) {
      note(Text.format("Trained %,d of %,d series (%d%%)", done, total, 100 * done / total));
    }
  }
}
