package dev.fleetcast.engine.branch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetcast.engine.calendar.Times;
import dev.fleetcast.engine.fleet.Heartbeat;
import dev.fleetcast.engine.store.RunStore;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;

/** How far a run's cloud models have got, which tells a rerun and clean-up what is at stake. */
public final class BranchLog {
  private static final Duration TEN_BEATS = Duration.ofMinutes(10);

  /** In place of a time: no process works on the branch, and its leftovers are gone. */
  private static final long SUSPENDED = 0;

  private final RunStore store;
  private final String folder;

  /** What happens to a branch at most once. */
  public enum Event {
    /** It passed its checks and the budget. */
    ADMITTED,
    /** It may have started work that is billed. */
    PAID,
    /** Its last clean-up is done, so it cannot go on. */
    CLOSED
  }

  public BranchLog(RunStore store, String runId) {
    this.store = store;
    folder = "runs/" + runId + "/branch-log/";
  }

  public void mark(String model, Event event) {
    store.createIfAbsent(key(model, event.name()), new byte[0]);
  }

  public boolean has(String model, Event event) {
    return store.read(key(model, event.name())).isPresent();
  }

  /** Shows that a process works on the branch, until the heartbeat is closed. */
  public Heartbeat working(String model) {
    noteAlive(model, Times.now());
    return new Heartbeat(store, key(model, "alive"), TEN_BEATS, Times::now);
  }

  /** The branch has nothing left but what a resumed run would need. */
  public void markSuspended(String model) {
    noteAlive(model, SUSPENDED);
  }

  public boolean isSuspended(String model) {
    return lastAlive(model).filter(time -> time == SUSPENDED).isPresent();
  }

  /** When a process last worked on the branch. Empty if none ever did. */
  public Optional<Long> lastAlive(String model) {
    return store.read(key(model, "alive")).map(time -> Long.valueOf(new String(time, UTF_8)));
  }

  /** A person asked for the run to go on, which allows each failed job one more attempt. */
  public void noteResume() {
    store.createIfAbsent(folder + "resumes/" + UUID.randomUUID(), new byte[0]);
  }

  public int resumes() {
    return store.list(folder + "resumes/").size();
  }

  /** A person gave the run up, so a new one may pay for the same models. */
  public void markAbandoned() {
    store.createIfAbsent(folder + "abandoned", new byte[0]);
  }

  public boolean isAbandoned() {
    return store.read(folder + "abandoned").isPresent();
  }

  private void noteAlive(String model, long time) {
    store.put(key(model, "alive"), Long.toString(time).getBytes(UTF_8));
  }

  private String key(String model, String name) {
    return folder + "models/" + model + "/" + name;
  }
}
