package dev.fleetcast.pipeline.vertex;

import com.google.common.util.concurrent.Uninterruptibles;

/** Lets work that starts jobs elsewhere take them down when this process is told to stop. */
public final class OnTermination {
  private OnTermination() {}

  /** Does the work. If the process is told to stop meanwhile, returns only after {@code stop}. */
  public static void guard(Runnable work, Runnable stop) {
    Thread hook = new Thread(stop);
    Runtime.getRuntime().addShutdownHook(hook);
    try {
      work.run();
    } finally {
      try {
        Runtime.getRuntime().removeShutdownHook(hook);
      } catch (IllegalStateException shuttingDown) {
        // The hook needs the connections, which our caller is about to close.
        Uninterruptibles.joinUninterruptibly(hook);
      }
    }
  }
}
