package dev.fleetcast.doubles;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides which calls misbehave. Scripted faults come before random ones. Thread-safe. */
public final class Faults {
  /** A fault that struck. */
  public record Strike(Call call, Fault fault) {}

  private final Map<Call, Deque<Fault>> scripted = new EnumMap<>(Call.class);
  private final Map<Call, Random> dice = new EnumMap<>(Call.class);
  private final List<Strike> struck = new ArrayList<>();
  private final Map<String, Barrier> barriers = new HashMap<>();
  private double chance;
  private int randomFaultsLeft;
  private int runningPolls;

  Faults() {}

  /** Strikes the next {@code count} calls of a kind, after any faults already queued for it. */
  public synchronized Faults next(int count, Call call, Fault fault) {
    if (!fault.canStrike(call)) {
      throw new IllegalArgumentException(fault + " cannot strike " + call);
    }
    scripted
        .computeIfAbsent(call, unused -> new ArrayDeque<>())
        .addAll(Collections.nCopies(count, fault));
    return this;
  }

  /** Strikes each call with the given chance, until {@code atMost} have been struck. */
  public synchronized Faults random(long seed, double chance, int atMost) {
    // One generator a kind, so that more polls of one kind do not shift the faults of another.
    var seeds = new Random(seed);
    for (Call call : Call.values()) {
      dice.put(call, new Random(seeds.nextLong()));
    }
    this.chance = chance;
    randomFaultsLeft = atMost;
    return this;
  }

  /** New jobs answer RUNNING to this many polls, or for a minute, before they do their work. */
  public synchronized Faults keepJobsRunning(int polls) {
    runningPolls = polls;
    return this;
  }

  /** Refuses every call to an API, such as {@code bigquery.googleapis.com}. */
  public synchronized Faults block(String api, Barrier barrier) {
    barriers.put(api, barrier);
    return this;
  }

  /** Throws if the call being served meets a barrier. */
  public synchronized void checkOpen(Call call) {
    Barrier barrier = barriers.get(call.api());
    if (barrier != null) {
      throw barrier.refusal(call.api());
    }
  }

  /** Cancels every barrier, and every fault that has not struck yet. */
  public synchronized void clear() {
    barriers.clear();
    scripted.clear();
    randomFaultsLeft = 0;
    runningPolls = 0;
  }

  public synchronized List<Strike> struck() {
    return List.copyOf(struck);
  }

  synchronized int runningPolls() {
    return runningPolls;
  }

  /** The fault, if any, that strikes the call being served. */
  public synchronized @Nullable Fault draw(Call call) {
    Fault fault = scripted.getOrDefault(call, new ArrayDeque<>()).poll();
    Random die = dice.get(call);
    if (fault == null && randomFaultsLeft > 0 && die != null && die.nextDouble() < chance) {
      List<Fault> possible = Stream.of(Fault.values()).filter(f -> f.canStrike(call)).toList();
      fault = possible.get(die.nextInt(possible.size()));
      randomFaultsLeft--;
    }
    if (fault != null) {
      struck.add(new Strike(call, fault));
    }
    return fault;
  }
}
