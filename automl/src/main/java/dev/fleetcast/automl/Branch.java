package dev.fleetcast.automl;

import dev.fleetcast.engine.branch.BranchReport;
import dev.fleetcast.engine.config.RunConfig;
import dev.fleetcast.engine.plan.PanelSize;
import dev.fleetcast.engine.plan.Quote;

/**
 * A model that a cloud service fits. Each step may run in a process of its own, be repeated, or run
 * twice at once, so a branch keeps nothing in memory between them.
 */
public interface Branch {
  /** What clean-up leaves of a branch, besides its results. */
  enum Keep {
    NOTHING,
    /** The models of the published forecast, for {@code compute.persist_models}. */
    FINAL_MODEL,
    /** Every finished model, so that resuming the run does not pay for it again. */
    PAID_WORK
  }

  /** Refuses, with the fix, what the config alone rules out. Calls no service. */
  default void checkConfig(RunConfig config) {}

  /** Calls no service. */
  Quote estimate(RunConfig config, PanelSize size);

  /** Refuses, with the fix, what the service would refuse later. It runs before any training. */
  void check(BranchRun run);

  /** Copies the snapshot to the tables that the service reads, unless they are there. */
  void stage(BranchRun run);

  /** Returns when every model is trained. None is paid for twice. */
  void train(BranchRun run);

  /** Returns when the service has forecast every fold and the future. */
  void predict(BranchRun run);

  /** Writes the forecasts of each chunk to {@link BranchRun#parts}. The caller commits them. */
  BranchReport collect(BranchRun run);

  /** Cancels the branch's jobs and removes what it made, however far it got. */
  void cleanUp(BranchRun run, Keep keep);
}
