package dev.fleetcast.automl;

import dev.fleetcast.engine.RunException;
import dev.fleetcast.engine.Workers;
import dev.fleetcast.engine.config.AutoMlSettings;
import dev.fleetcast.engine.config.RunConfig;
import dev.fleetcast.pipeline.BranchStep;
import dev.fleetcast.pipeline.vertex.OnTermination;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;

/** Runs branches side by side in this process, and passes a cancellation on to their jobs. */
public final class BranchThreads {
  private final CloudWork work;
  private final List<String> models;
  private final RunConfig config;
  private final Semaphore quota;
  private final Workers<Optional<RuntimeException>> threads;
  private boolean stopped;

  /** Serves one call of {@link #run}. There must be a model. */
  public BranchThreads(CloudWork work, List<String> models) {
    this.work = work;
    this.models = models;
    config = work.manifest().config();
    quota = new Semaphore(config.compute().automlConcurrency(), true);
    threads = new Workers<>(models.size());
  }

  /**
   * Takes these steps of each branch, while this thread does other work. If that fails, the
   * branches still finish, so that a resumed run finds what was paid for.
   *
   * @param afterAll runs once all have ended, unless they were stopped
   * @return why branches failed
   */
  public List<RuntimeException> run(List<BranchStep> steps, Runnable beside, Runnable afterAll) {
    List<RuntimeException> failures = new ArrayList<>();
    OnTermination.guard(
        () -> {
          try (threads) {
            models.forEach(model -> threads.submit(() -> take(model, steps)));
            Optional<RuntimeException> own = attempt(beside);
            own.ifPresent(
                failure ->
                    work.progress()
                        .note(
                            "Waiting for the cloud models, though the rest failed. "
                                + failure.getMessage()));
            models.forEach(unused -> threads.next().ifPresent(failures::add));
            afterAll.run();
            if (own.isPresent()) {
              throw own.get();
            }
          } catch (CancellationException cancellation) {
            // The calls that stop the jobs would be interrupted too.
            Thread.interrupted();
            stop();
            throw new RunException(
                "The run was stopped. " + work.manifest().resumeHint() + ".", cancellation);
          }
        },
        this::stop);
    return failures;
  }

  private Optional<RuntimeException> take(String model, List<BranchStep> steps) {
    int permits = config.cloudModels().get(model) instanceof AutoMlSettings ? 1 : 0;
    try {
      if (permits > 0) {
        quota.acquire(permits);
      }
    } catch (InterruptedException e) {
      throw new CancellationException();
    }
    try {
      return attempt(() -> steps.forEach(step -> work.take(model, step)));
    } finally {
      quota.release(permits);
    }
  }

  private static Optional<RuntimeException> attempt(Runnable task) {
    try {
      task.run();
      return Optional.empty();
    } catch (RuntimeException failure) {
      if (failure instanceof CancellationException || Thread.currentThread().isInterrupted()) {
        throw new CancellationException();
      }
      return Optional.of(failure);
    }
  }

  /** The threads end first, so that no job is made after the last look for one. */
  private synchronized void stop() {
    if (!stopped) {
      stopped = true;
      threads.close();
      work.stopped(models);
    }
  }
}
