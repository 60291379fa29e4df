package dev.fleetcast.automl.vertex;

import dev.fleetcast.automl.staging.Cut;

/** One of the two ways to have Vertex AI train a model. */
interface Trainer {
  /** Refuses what this way cannot do, without starting a job. */
  void check();

  /** Gets what training needs besides the staged tables. */
  void prepare();

  /** Returns when the job {@link Training#jobName} has succeeded. */
  void train(Cut cut);
}
