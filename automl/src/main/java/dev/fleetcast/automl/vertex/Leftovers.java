package dev.fleetcast.automl.vertex;

import dev.fleetcast.automl.Branch.Keep;
import dev.fleetcast.automl.staging.Cut;
import dev.fleetcast.engine.Backoff;
import dev.fleetcast.engine.RunException;
import dev.fleetcast.pipeline.vertex.Runs;
import dev.fleetcast.pipeline.vertex.VertexRun;
import java.time.Duration;
import java.util.List;

/** Removes what one model's branch made. The records of ended jobs stay: they lead to the logs. */
record Leftovers(Training training) {
  private static final Duration LONGEST_POLL = Duration.ofSeconds(10);
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(30);

  void remove(Keep keep) {
    Cut last = training.work.last();
    for (VertexRun job : stopJobs()) {
      if (keep != Keep.PAID_WORK || !job.hasSucceeded()) {
        Predictions.outputOf(job, last)
            .ifPresent(output -> output.tables().forEach(training.stage::drop));
      } else {
        // The process that would have done these may have died first.
        Predictions.outputOf(job, last)
            .ifPresent(output -> output.tables().forEach(training.stage::adopt));
        new Tuning(training).keep(training.vertex.runs().refresh(job));
      }
    }
    training.stage.dropAll();
    training.run.store().delete(WorkflowTrainer.folder(training.run) + "/");
    try (Assets assets = new Assets(training.vertex)) {
      for (Cut cut : training.work.trained()) {
        String name = training.displayName(cut.name());
        assets.deleteDatasets(name);
        if (keep == Keep.NOTHING || (keep == Keep.FINAL_MODEL && !cut.equals(last))) {
          assets.deleteModels(name);
        }
      }
    }
  }

  /** Returns every job once all have ended, since one that is stopping may still write. */
  private List<VertexRun> stopJobs() {
    Runs runs = training.vertex.runs();
    for (Backoff polls = Backoff.polling(LONGEST_POLL); ; polls.pause()) {
      List<VertexRun> jobs = training.jobs.all();
      List<VertexRun> cancelled = runs.cancelAll(jobs);
      cancelled.forEach(job -> training.run.progress().note("Cancelled the " + job.title()));
      if (cancelled.isEmpty() && jobs.stream().allMatch(VertexRun::hasEnded)) {
        return jobs;
      }
      if (polls.waited().compareTo(LONGEST_WAIT) > 0) {
        throw new RunException(
            "A cancelled job of "
                + training.run.model()
                + " has not ended yet. Clean up again later.");
      }
    }
  }
}
