package dev.fleetcast.engine.operations;

import dev.fleetcast.engine.InputException;
import dev.fleetcast.engine.Text;
import dev.fleetcast.engine.calendar.Times;
import dev.fleetcast.engine.grid.Profile;
import dev.fleetcast.engine.grid.Vitals;
import dev.fleetcast.engine.store.Manifest;
import java.util.List;
import java.util.function.ToLongFunction;

/** Stops a scheduled run whose table was not refreshed, or only in part, before it is trained. */
public final class Freshness {
  /** Enough for a daily schedule to remember its quiet day of the week. */
  private static final int RECENT_RUNS = 8;

  private static final String OVERRIDE =
      " The earlier forecasts stay as they are. If the data is right, start this run once by hand.";

  private Freshness() {}

  /**
   * Compares a run with those of its name that have been served.
   *
   * @param earlier the most recently served first
   */
  public static void check(Manifest manifest, List<RunHistory.Run> earlier) {
    List<RunHistory.Run> recent =
        earlier.stream().filter(RunHistory.Run::eligible).limit(RECENT_RUNS).toList();
    if (recent.isEmpty() || manifest.trial()) {
      return;
    }
    Profile panel = manifest.profile();
    String source = Text.quote(manifest.config().data().sourceTable());
    if (recent.get(0).vitals().targetsDigest() == panel.vitals().targetsDigest()) {
      throw new InputException(
          Text.format(
              "%s is stale: its targets, which end on %s, are those that run %s read. Check the job that loads it.%s",
              source, Times.format(panel.lastTime()), recent.get(0).id(), OVERRIDE));
    }
    requireUsual(manifest, recent, Vitals::series, "series");
    requireUsual(manifest, recent, Vitals::reporting, "series with a value in its newest period");
  }

  private static void requireUsual(
      Manifest manifest, List<RunHistory.Run> recent, ToLongFunction<Vitals> count, String what) {
    long usual = recent.stream().map(RunHistory.Run::vitals).mapToLong(count).min().orElseThrow();
    long found = count.applyAsLong(manifest.profile().vitals());
    double share = manifest.config().operations().minUsualShare();
    if (found < share * usual) {
      throw new InputException(
          Text.format(
              "%s looks half loaded: it ends on %s and has %,d %s, where recent runs had at least %,d (operations.min_usual_share is %s).%s",
              Text.quote(manifest.config().data().sourceTable()),
              Times.format(manifest.profile().lastTime()),
              found,
              what,
              usual,
              share,
              OVERRIDE));
    }
  }
}
