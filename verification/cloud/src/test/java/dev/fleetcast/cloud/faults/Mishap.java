package dev.fleetcast.cloud.faults;

/** What can befall a job, beyond the passing faults of a service. */
enum Mishap {
  /** The worker that claimed the preparing dies. */
  KILLED_PREPARE(Step.PREPARE),
  /** It stops, heartbeats and all, and wakes after another has prepared the run. */
  FROZEN_PREPARE(Step.PREPARE),
  KILLED_WORKER(Step.TRAIN),
  /** Its heartbeats go on while its work does not, and it wakes after the takeover. */
  STALLED_WORKER(Step.TRAIN),
  /** It starts only after the takeover. */
  LATE_WORKER(null),
  /** Two processes have the same rank. */
  DOUBLED_WORKER(null),
  KILLED_PUBLISH(Step.PUBLISH),
  /** The project's daily loads run out. */
  SPENT_QUOTA(null),
  /** Every read session expires. */
  ENDLESS_EXPIRY(null);

  /** A step of a run, and about how many port calls a worker makes in it. */
  enum Step {
    PREPARE(12),
    TRAIN(16),
    PUBLISH(14);

    final int calls;

    Step(int calls) {
      this.calls = calls;
    }
  }

  /** Where it strikes, or null if not at a port call. */
  final Step step;

  Mishap(Step step) {
    this.step = step;
  }

  boolean kills() {
    return this == KILLED_PREPARE || this == KILLED_WORKER || this == KILLED_PUBLISH;
  }

  /** Nobody takes over from rank 0, so only its peers can be held up. */
  boolean holdsUp() {
    return this == FROZEN_PREPARE || this == STALLED_WORKER || this == LATE_WORKER;
  }

  boolean strikesAService() {
    return this == SPENT_QUOTA || this == ENDLESS_EXPIRY;
  }
}
