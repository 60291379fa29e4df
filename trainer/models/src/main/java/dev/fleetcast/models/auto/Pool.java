package dev.fleetcast.models.auto;

import dev.fleetcast.models.CannotFitException;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.ces.AutoCes;
import dev.fleetcast.models.ets.AutoEts;
import dev.fleetcast.models.intermittent.Imapa;
import dev.fleetcast.models.naive.NaiveMean;
import dev.fleetcast.models.naive.NaiveSeasonal;
import dev.fleetcast.models.season.Decomposition;
import dev.fleetcast.models.season.Seasons;
import dev.fleetcast.models.stl.Mstl;
import dev.fleetcast.models.theta.AutoTheta;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Chooses the members that suit a series, and how much say each has before any backtest. */
final class Pool {
  /** The say of a member that sees several seasons, where the others see only the shortest. */
  private static final double SEES_ALL_SEASONS = 3;

  /**
   * A history's last third stands alone as a member if it has this many points, and three seasons.
   */
  private static final int LEAST_RECENT = 10;

  /** In fewer seasons, a few sales that happen to be a season apart look like a pattern. */
  private static final int SEASONS_TO_BE_SURE = 6;

  /** A correlation that such a coincidence does not reach. */
  private static final double SURE_SEASON = 0.8;

  /** A criterion charges a longer season more than a few cycles of it can ever gain. */
  private static final int LONGEST_SHORT_SEASON = 24;

  private final Series history;
  private final Rhythm rhythm;
  private final List<Committee.Member> members = new ArrayList<>();

  private Pool(Series history) {
    this.history = history;
    rhythm = new Rhythm(history);
  }

  static Committee fit(Series history) {
    Pool pool = new Pool(history);
    if (history.minimum() == history.maximum()) {
      pool.add("mean", 1, () -> new NaiveMean().fit(history));
      return pool.committee();
    }
    Zeros zeros = Zeros.of(history);
    double season = zeros.count() == 0 ? 0 : pool.rhythm.repetition(history.seasonLength());
    if (season == 0 && zeros.haveEnded()) {
      return fit(Views.last(history, zeros.since()));
    }
    if (history.length() < Auto.FEWEST_POINTS) {
      pool.add("mean", 1, () -> new NaiveMean().fit(history));
    } else if (!zeros.areMany()) {
      pool.addSmooth();
      pool.rhythm.hiddenSeason().ifPresent(pool::addHiddenSeason);
    } else {
      pool.addSparse(season);
    }
    return pool.committee();
  }

  private Committee committee() {
    return new Committee(members, history);
  }

  private double say() {
    return members.stream().mapToDouble(Committee.Member::weight).reduce(0, Double::sum);
  }

  /** Zeros that follow the season are no sign of sparse demand. In doubt, both kinds get a say. */
  private void addSparse(double season) {
    if (season > 0) {
      addSmooth();
    }
    if (season == 0
        || (season < SURE_SEASON
            && history.length() / history.seasonLength() < SEASONS_TO_BE_SURE)) {
      double say = Math.max(1, say()) / 3;
      FittedModel imapa = new Imapa().fit(history);
      add("imapa", 2 * say, () -> imapa);
      add("fading_mean", say, () -> new FadingMean(history, imapa));
    }
  }

  private void addSmooth() {
    Decomposition parts = new Decomposition(history);
    double several = Seasons.of(history).size() > 1 ? SEES_ALL_SEASONS : 1;
    int recent =
        Math.max(history.length() / 3, Math.max(LEAST_RECENT, 3 * history.seasonLength() + 2));
    int period = history.seasonLength();
    if (period <= LONGEST_SHORT_SEASON
        || history.length() / period >= SEASONS_TO_BE_SURE
        || rhythm.repetition(period) == 0) {
      add("autoets", 1, () -> AutoEts.DEFAULTS.fit(parts));
      add("auto_ces", 1, () -> AutoCes.DEFAULTS.fit(history));
    }
    add("auto_theta", 1, () -> AutoTheta.DEFAULTS.fit(parts));
    add("recent_theta", 1, () -> AutoTheta.DEFAULTS.fit(Views.last(history, recent)));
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
    if (rhythm.beginsToRepeat()) {
      // No other member sees a season in under two of them.
      add("naive_seasonal", 3 * say(), () -> new NaiveSeasonal().fit(history));
    }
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
