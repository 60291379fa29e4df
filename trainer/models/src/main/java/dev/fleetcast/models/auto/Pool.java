package dev.fleetcast.models.auto;

import dev.fleetcast.models.CannotFitException;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.ces.AutoCes;
import dev.fleetcast.models.ets.AutoEts;
import dev.fleetcast.models.intermittent.Imapa;
import dev.fleetcast.models.season.Decomposition;
import dev.fleetcast.models.season.Seasons;
import dev.fleetcast.models.stl.Mstl;
import dev.fleetcast.models.theta.AutoTheta;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Chooses the members that suit a series, and how much say each has before any backtest. */
final class Pool {
  /** Demand is sparse from this share of zeros on: Syntetos and Boylan's bound, roughly. */
  private static final double SPARSE = 0.25;

  /** The say of a member that sees several seasons, where the others see only the shortest. */
  private static final double SEES_ALL_SEASONS = 3;

  /**
   * A history's last third stands alone as a member if it has this many points, and three seasons.
   */
  private static final int LEAST_RECENT = 10;

  /** In fewer seasons, a few sales that happen to be a season apart look like a pattern. */
  private static final int SEASONS_TO_BE_SURE = 6;

  private final Series history;
  private final List<Committee.Member> members = new ArrayList<>();

  private Pool(Series history) {
    this.history = history;
  }

  static Committee fit(Series history) {
    Pool pool = new Pool(history);

    if (history.minimum() == history.maximum()) {
      pool.add("autoets", 1, () -> AutoEts.DEFAULTS.fit(history));
    } else {
      pool.addFor(new Rhythm(history));
    }
    return new Committee(pool.members, history);
  }

  private void addFor(Rhythm rhythm) {
    boolean sparse = isSparse(history);
    boolean seasonal = sparse && rhythm.repeatsAfter(history.seasonLength());
    if (!sparse || seasonal) {
      addSmooth();
    }
    if (!sparse) {
      rhythm.hiddenSeason().ifPresent(this::addHiddenSeason);
    } else if (!seasonal || history.length() / history.seasonLength() < SEASONS_TO_BE_SURE) {
      double say = Math.max(1, say());
      FittedModel imapa = new Imapa().fit(history);
      add("imapa", 2 * say, () -> imapa);
      add("fading_mean", say, () -> new FadingMean(history, imapa));
    }
  }

  private double say() {
    return members.stream().mapToDouble(Committee.Member::weight).sum();
  }

  private static boolean isSparse(Series history) {
    int zeros = 0;
    int started = 0;
    // Zeros before the first sale only say that the product was not yet there.
    for (int t = 0; history.minimum() == 0 && t < history.length(); t++) {
      started += started > 0 || history.value(t) > 0 ? 1 : 0;
      zeros += started > 0 && history.value(t) == 0 ? 1 : 0;
    }
    return started > 0 && (zeros >= SPARSE * started || started < LEAST_RECENT);
  }

  private void addSmooth() {
    Decomposition parts = new Decomposition(history);
    double several = Seasons.of(history).size() > 1 ? SEES_ALL_SEASONS : 1;
    int recent =
        Math.max(history.length() / 3, Math.max(LEAST_RECENT, 3 * history.seasonLength() + 2));
    add("autoets", 1, () -> AutoEts.DEFAULTS.fit(parts));
    add("auto_theta", 1, () -> AutoTheta.DEFAULTS.fit(parts));
    add("recent_theta", 1, () -> AutoTheta.DEFAULTS.fit(Views.last(history, recent)));
    add("auto_ces", 1, () -> AutoCes.DEFAULTS.fit(history));
    add("change_ar", 1, () -> new ChangeAr(parts));
    add(
        "mstl",
        several,
        () ->
            Decomposition.suitsRatios(history)
                ? new Logged(history, Mstl.DEFAULTS)
                : Mstl.DEFAULTS.fit(history));
    add("shape_and_level", several, () -> new ShapeAndLevel(history));
    add("seasonal_ar", several, () -> new SeasonalAr(history));
  }

  /** The others are blind to it, so these two outweigh them all until a backtest says otherwise. */
  private void addHiddenSeason(int period) {
    Decomposition parts = new Decomposition(Views.withSeason(history, period));
    double say = say();
    add("found_season_ets", say, () -> AutoEts.DEFAULTS.fit(parts));
    add("found_season_theta", say, () -> AutoTheta.DEFAULTS.fit(parts));
  }

  private void add(String name, double weight, Supplier<FittedModel> fit) {
    try {
      members.add(new Committee.Member(name, weight, fit.get()));
    } catch (CannotFitException unsuited) {
      // Each member knows what it needs, and the first needs next to nothing.
    }
  }
}
