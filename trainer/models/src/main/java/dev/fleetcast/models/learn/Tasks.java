package dev.fleetcast.models.learn;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Runs work whose parts write to separate places, so that their order cannot matter. */
final class Tasks {
  private Tasks() {}

  static void run(List<Runnable> tasks, int threads) {
    if (threads == 1 || tasks.size() == 1) {
      tasks.forEach(Runnable::run);
      return;
    }
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    try {
      tasks.stream()
          .map(task -> CompletableFuture.runAsync(task, pool))
          .toList()
          .forEach(CompletableFuture::join);
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    } finally {
      pool.shutdownNow();
    }
  }

  static <T, R> List<R> map(List<T> items, Function<T, R> function, int threads) {
    List<R> results = new ArrayList<>(Collections.nCopies(items.size(), null));
    run(
        IntStream.range(0, items.size())
            .<Runnable>mapToObj(i -> () -> results.set(i, function.apply(items.get(i))))
            .toList(),
        threads);
    return results;
  }
}
