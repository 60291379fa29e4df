package dev.fleetcast.models.learn;

import dev.fleetcast.models.Series;
import dev.fleetcast.models.season.Seasons;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Which parts of a series' past are inputs.
 *
 * @param cycles seasons longer than the baseline's, for which the last time round is an input
 */
record Lags(int season, List<Integer> lags, List<Integer> means, List<Integer> cycles) {
  private static final int LONG_SEASON = 24;

  /** With fewer, a seasonal lag would mostly teach how the baseline's own pattern was averaged. */
  private static final int SEASONS_FOR_A_LAG = 6;

  /** The model's own, or those that suit a history. */
  static Lags of(LagModel model, Series history, boolean global) {
    int season = history.seasonLength();
    int length = history.length();
    List<Integer> cycles = new ArrayList<>();
    TreeSet<Integer> lags = new TreeSet<>(List.of(1, 2, 3));
    if (season == 1 || season > LONG_SEASON) {
      lags.addAll(List.of(4, 8));
    }
    for (double cycle : Seasons.wanted(history)) {
      int period = (int) Math.round(cycle);
      if (period > season && period < length) {
        cycles.add(period);
      }
      if (period % season == 0 && length / period >= (global ? 2 : SEASONS_FOR_A_LAG)) {
        lags.add(period);
        lags.addAll(period < 12 ? List.of(2 * period, 4 * period) : List.of());
      }
    }
    List<Integer> means =
        season == 1 || season > LONG_SEASON
            ? List.of(4, 13)
            : List.of(season, (season < 12 ? 4 : 2) * season);
    return new Lags(
        season,
        Objects.requireNonNullElse(model.lags(), held(List.copyOf(lags), length)),
        Objects.requireNonNullElse(model.rollingMeans(), held(means, length)),
        cycles);
  }

  private static List<Integer> held(List<Integer> periods, int length) {
    return periods.stream().filter(period -> period <= length / 2).toList();
  }

  /** How many of the latest periods a row can read. */
  int reach() {
    return Stream.of(lags, means, cycles).flatMap(List::stream).reduce(1, Math::max);
  }

  /** The period that a lag reads. A seasonal one keeps the target's phase; others, the origin's. */
  int source(int lag, int origin, int step) {
    return season > 1 && lag % season == 0
        ? origin + step - lag - (step - 1) / season * season
        : origin + 1 - lag;
  }
}
