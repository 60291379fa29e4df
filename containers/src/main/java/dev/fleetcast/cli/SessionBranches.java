package dev.fleetcast.cli;

import dev.fleetcast.automl.BranchThreads;
import dev.fleetcast.automl.CloudWork;
import dev.fleetcast.engine.InputException;
import dev.fleetcast.engine.RunException;
import dev.fleetcast.engine.calendar.Times;
import dev.fleetcast.engine.operations.BranchCleanup;
import dev.fleetcast.engine.run.Progress;
import dev.fleetcast.engine.store.Manifest;
import dev.fleetcast.engine.store.RunStore;
import dev.fleetcast.pipeline.BranchStep;
import java.util.List;

/** The cloud models of one command's run, which has at least one. */
record SessionBranches(Manifest manifest, CloudWork work, RunStore store, Progress progress) {
  /** Fails if the branch does. */
  void take(String model, List<BranchStep> steps) {
    work.admit();
    List<RuntimeException> failures =
        new BranchThreads(work, List.of(model)).run(steps, () -> {}, () -> {});
    if (!failures.isEmpty()) {
      throw failures.get(0);
    }
  }

  /** Takes whole branches beside other work. Publishing reports those that fail. */
  void runBeside(List<String> models, Runnable other, Runnable afterAll) {
    work.admit();
    new BranchThreads(work, models).run(List.of(BranchStep.values()), other, afterAll);
  }

  /** Once no process works on the run. A failure here must not cost the run its results. */
  void cleanUp() {
    try {
      new BranchCleanup(store, unused -> work, manifest.runId(), Times.now())
          .plan(manifest)
          .forEach(removal -> removal.action().run());
    } catch (InputException | RunException failure) {
      progress.note(failure.getMessage() + " " + CloudWork.cleanupHint(manifest));
    }
  }
}
