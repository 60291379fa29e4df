package dev.fleetcast.pipeline;

import dev.fleetcast.engine.Json;

/** The steps of a cloud model's branch, in order. In a pipeline each is a task. */
public enum BranchStep {
  STAGE,
  TRAIN,
  BATCH_PREDICT,
  COLLECT;

  /** As flags and the names of tasks spell it. */
  public String word() {
    return Json.name(this).replace('_', '-');
  }
}
