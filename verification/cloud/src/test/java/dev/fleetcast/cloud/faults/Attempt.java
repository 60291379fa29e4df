package dev.fleetcast.cloud.faults;

import dev.fleetcast.cloud.faults.Mishap.Step;
import dev.fleetcast.engine.RunException;
import dev.fleetcast.engine.Workers;
import dev.fleetcast.engine.registry.PartWriter;
import dev.fleetcast.engine.run.RunRequest;
import dev.fleetcast.engine.shard.Rank;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;

/** One launch of a job's replicas under a schedule, until the last of them has ended. */
final class Attempt {
  private final Schedule schedule;
  private final RunRequest request;
  private final PartWriter parts;
  private final Census census;
  private final Runnable onTraining;
  private final CountDownLatch waking = new CountDownLatch(1);
  private final Semaphore preparersStruck = new Semaphore(0);
  private final List<RunException> failures = new CopyOnWriteArrayList<>();
  private boolean training;
  private volatile boolean published;

  /** Runs {@code onTraining} once, before any replica trains. */
  Attempt(
      Schedule schedule, RunRequest request, PartWriter parts, Census census, Runnable onTraining) {
    this.schedule = schedule;
    this.request = request;
    this.parts = parts;
    this.census = census;
    this.onTraining = onTraining;
  }

  /**
   * Throws whatever a replica threw, unless that was a kill or a failure with a message for users.
   */
  void run() throws InterruptedException {
    try (Workers<Boolean> threads = new Workers<>(2 * schedule.worldSize())) {
      int started = 0;
      for (int rank : launchOrder()) {
        Schedule.Fate fate = schedule.fates().get(rank);
        int copies = has(rank, Mishap.DOUBLED_WORKER) ? 2 : 1;
        for (int copy = 0; copy < copies; copy++, started++) {
          threads.submit(() -> live(new Rank(rank, schedule.worldSize()), fate));
        }
        if (copies > 1) {
          census.count(Mishap.DOUBLED_WORKER);
        }
        if (failsToPrepare(rank)) {
          preparersStruck.acquire();
        }
      }
      IntStream.range(0, started).forEach(each -> threads.next());
    }
  }

  /** A doomed preparer gets a head start, or it would seldom be the one that holds the claim. */
  private List<Integer> launchOrder() {
    return IntStream.range(0, schedule.worldSize())
        .boxed()
        .sorted(Comparator.comparing(rank -> !failsToPrepare(rank)))
        .toList();
  }

  private boolean failsToPrepare(int rank) {
    return has(rank, Mishap.KILLED_PREPARE) || has(rank, Mishap.FROZEN_PREPARE);
  }

  private boolean has(int rank, Mishap mishap) {
    return schedule.fates().containsKey(rank) && schedule.fates().get(rank).mishap() == mishap;
  }

  private boolean live(Rank rank, Schedule.Fate fate) {
    try {
      if (has(rank.index(), Mishap.LATE_WORKER)) {
        awaitWaking();
        census.count(Mishap.LATE_WORKER);
      }
      if (!survives(rank, fate) && fate.restarted()) {
        survives(rank, null);
      }
    } catch (RunException failure) {
      failures.add(failure);
    } finally {
      // It may have failed before its fate could strike.
      if (failsToPrepare(rank.index())) {
        preparersStruck.release();
      }
      if (rank.index() == 0) {
        waking.countDown();
      }
    }
    return true;
  }

  private boolean survives(Rank rank, Schedule.Fate fate) {
    try {
      new Replica(this, rank, fate).run(request, parts);
    } catch (Replica.Killed killed) {
      return false;
    }
    if (rank.index() == 0) {
      published = true;
    }
    return true;
  }

  /** Whether a rank 0 told its user that the run is published. */
  boolean published() {
    return published;
  }

  List<RunException> failures() {
    return failures;
  }

  synchronized void reached(Step step) {
    if (step == Step.TRAIN && !training) {
      training = true;
      onTraining.run();
    }
    if (step == Step.PUBLISH && schedule.wakeDuringPublish()) {
      waking.countDown();
    }
  }

  void struck(Mishap mishap, String where) {
    census.count(mishap);
    census.count(mishap + " at " + where);
    if (mishap.step == Step.PREPARE) {
      preparersStruck.release();
    }
  }

  void tookOver() {
    census.count(Census.TAKEOVER);
  }

  void awaitWaking() {
    try {
      waking.await();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException();
    }
  }
}
