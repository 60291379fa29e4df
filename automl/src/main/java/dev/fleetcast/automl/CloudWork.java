package dev.fleetcast.automl;

import dev.fleetcast.bigquery.GoogleCloud;
import dev.fleetcast.engine.InputException;
import dev.fleetcast.engine.RunException;
import dev.fleetcast.engine.Workers;
import dev.fleetcast.engine.branch.BranchLog;
import dev.fleetcast.engine.branch.BranchLog.Event;
import dev.fleetcast.engine.fleet.Heartbeat;
import dev.fleetcast.engine.operations.BranchCleanup;
import dev.fleetcast.engine.plan.PanelSize;
import dev.fleetcast.engine.plan.Quotes;
import dev.fleetcast.engine.run.Progress;
import dev.fleetcast.engine.store.Manifest;
import dev.fleetcast.engine.store.RunStore;
import dev.fleetcast.pipeline.BranchStep;
import dev.fleetcast.pipeline.vertex.Vertex;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** Takes the steps of one run's cloud models, and keeps the log of them. Thread-safe. */
public final class CloudWork implements BranchCleanup.Remover {
  private final Manifest manifest;
  private final GoogleCloud cloud;
  private final RunStore store;
  private final Progress progress;
  private final @Nullable String parent;
  private final Map<String, Object> settings;
  private final BranchLog log;

  /**
   * Calls nothing yet.
   *
   * @param parent the id of the pipeline run or job that this process is part of
   */
  public CloudWork(
      Manifest manifest,
      GoogleCloud cloud,
      RunStore store,
      Progress progress,
      @Nullable String parent) {
    this.manifest = manifest;
    this.cloud = cloud;
    this.store = store;
    this.progress = progress;
    this.parent = parent;
    settings = manifest.config().cloudModels();
    log = new BranchLog(store, manifest.runId());
  }

  Progress progress() {
    return progress;
  }

  Manifest manifest() {
    return manifest;
  }

  /** Refuses the run unless it is within its budget and every branch passes its checks. */
  public void admit() {
    List<String> waiting =
        settings.keySet().stream().filter(model -> !log.has(model, Event.ADMITTED)).toList();
    if (waiting.isEmpty()) {
      return;
    }
    Quotes quotes = Branches.quotes(manifest.config(), PanelSize.of(manifest.profile()));
    quotes.requireWithin(manifest.config().compute());
    progress.note("Cloud models: " + quotes.describe());
    try {
      for (String model : waiting) {
        working(model, () -> branch(model).check(run(model)));
      }
    } catch (InputException refusal) {
      // The checks count rows in staged tables.
      waiting.stream().filter(model -> log.lastAlive(model).isPresent()).forEach(this::trySuspend);
      throw refusal;
    }
    waiting.forEach(model -> log.mark(model, Event.ADMITTED));
  }

  /** Does nothing for a branch that is complete. A failure is kept for the run's summary. */
  void take(String model, BranchStep step) {
    BranchRun run = run(model);
    if (isComplete(model)) {
      return;
    }
    Branch branch = branch(model);
    try {
      if (log.has(model, Event.CLOSED)) {
        throw new InputException("Clean-up has removed what the branch made. Start a new run.");
      }
      working(
          model,
          () -> {
            switch (step) {
              case STAGE -> branch.stage(run);
              case TRAIN -> {
                log.mark(model, Event.PAID);
                branch.train(run);
              }
              case BATCH_PREDICT -> branch.predict(run);
              case COLLECT -> run.parts().complete(branch.collect(run));
            }
          });
      run.progress().note("Finished the step " + step.word());
    } catch (CancellationException stopped) {
      throw stopped;
    } catch (RuntimeException failure) {
      String reason = Objects.requireNonNullElse(failure.getMessage(), failure.toString());
      noteFailure(model, "The step " + step.word() + " failed. " + reason);
      throw failure;
    }
  }

  /**
   * After this process was told to stop. If the job or pipeline that it is part of goes on, as
   * after a preemption, the paid jobs are left for the next attempt to join.
   */
  void stopped(List<String> models) {
    if (!parentGoesOn()) {
      List<String> unfinished = models.stream().filter(model -> !isComplete(model)).toList();
      // All at once: there may be only seconds left, and each waits for its jobs to end.
      Workers.map(
          models.size(),
          unfinished,
          model -> {
            noteFailure(model, "It was cancelled.");
            trySuspend(model);
            return model;
          });
    }
  }

  private boolean parentGoesOn() {
    if (parent == null) {
      return false;
    }
    try (Vertex vertex = new Vertex(cloud.config(), cloud::credentials)) {
      return vertex.runs().get(parent).isLive();
    } catch (InputException | RunException unknown) {
      return false;
    }
  }

  @Override
  public void suspend(String model) {
    branch(model).cleanUp(run(model), Branch.Keep.PAID_WORK);
    log.markSuspended(model);
  }

  @Override
  public void close(String model) {
    boolean keeps = manifest.config().compute().persistModels() && isComplete(model);
    branch(model).cleanUp(run(model), keeps ? Branch.Keep.FINAL_MODEL : Branch.Keep.NOTHING);
    log.mark(model, Event.CLOSED);
  }

  /** For when another failure is the one to report. */
  private void trySuspend(String model) {
    try {
      suspend(model);
    } catch (InputException | RunException failure) {
      progress.note(failure.getMessage() + " " + cleanupHint(manifest));
    }
  }

  /** What to do when a clean-up has failed. */
  public static String cleanupHint(Manifest run) {
    return "To finish cleaning up, run cleanup --run-key " + run.runId() + " --cancel-jobs.";
  }

  private void noteFailure(String model, String reason) {
    BranchRun run = run(model);
    run.progress().note(reason);
    try {
      run.parts().noteFailure(reason);
    } catch (InputException | RunException alsoFailed) {
      progress.note("Cannot record that. " + alsoFailed.getMessage());
    }
  }

  @SuppressWarnings("try")
  private void working(String model, Runnable work) {
    try (Heartbeat unused = log.working(model)) {
      work.run();
    }
  }

  private boolean isComplete(String model) {
    return run(model).parts().report().isPresent();
  }

  private Branch branch(String model) {
    return Branches.of(model, Objects.requireNonNull(settings.get(model)));
  }

  private BranchRun run(String model) {
    Progress named =
        new Progress() {
          @Override
          public void note(String sentence) {
            synchronized (progress) {
              progress.note(sentence.startsWith(model) ? sentence : model + ": " + sentence);
            }
          }

          @Override
          public void trained(long done, long total) {}
        };
    return new BranchRun(model, manifest, cloud, store, named, parent);
  }
}
