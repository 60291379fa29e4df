package dev.fleetcast.engine.cold;

import static java.util.Objects.requireNonNull;

import dev.fleetcast.engine.cold.Donors.Peer;
import dev.fleetcast.engine.fit.Loan;
import dev.fleetcast.engine.grid.Gridded;
import dev.fleetcast.engine.grid.Profile;
import dev.fleetcast.models.Driver;
import dev.fleetcast.models.numeric.Medians;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/** Makes a history for a young series from the series whose static covariates are most like its. */
final class Peers {
  /** A peer may be this much further away than the nearest, where 1 is nothing in common. */
  private static final double TOLERANCE = 0.1;

  /** Numbers this many standard deviations apart have nothing in common. */
  private static final double UNLIKE_DEVIATIONS = 2;

  /** The 90th percentile of the standard normal distribution. */
  private static final double Z = 1.2815515655446004;

  /** What counts as recent: at least this many periods, in whole seasons. */
  private static final int LEAST_RECENT = 12;

  private static final Comparator<Match> NEAREST =
      Comparator.comparingDouble(Match::distance).thenComparingInt(Match::place);

  private final List<Peer> pool;
  private final Profile panel;
  private final int neighbors;
  private final int horizon;
  private final int recent;

  /** For each static covariate that is a number, the difference at which series are unlike. */
  private final double[] reaches;

  /**
   * A peer that can lend.
   *
   * @param start its own position at the borrower's first period
   * @param values by the borrower's positions, which are negative before its first
   */
  private record Match(
      int place, double distance, long start, IntToDoubleFunction values, double level) {}

  Peers(List<Peer> pool, Profile panel, int neighbors, int horizon) {
    this.horizon = horizon;
    this.pool = pool;
    this.panel = panel;
    this.neighbors = neighbors;
    int season = panel.seasonLength();
    recent = (LEAST_RECENT + season - 1) / season * season;
    reaches = new double[pool.isEmpty() ? 0 : pool.get(0).statics().length];
    Arrays.setAll(
        reaches,
        column -> {
          IntToDoubleFunction values = place -> pool.get(place).statics()[column];
          double centre = mean(0, pool.size(), values);
          return UNLIKE_DEVIATIONS
              * Math.sqrt(
                  mean(0, pool.size(), place -> square(values.applyAsDouble(place) - centre)));
        });
  }

  /** A series' static numbers and category codes, NaN where it has none. */
  static double[] staticsOf(Gridded.Ready series) {
    return staticDrivers(series).stream()
        .mapToDouble(
            driver ->
                series.covariates().staticText(driver.source()) == null
                    ? Double.NaN
                    : driver.value(0))
        .toArray();
  }

  private static List<Driver> staticDrivers(Gridded.Ready series) {
    return series.covariates().drivers(0, 0, 0, Set.of(Driver.Role.STATIC));
  }

  /**
   * The peers' mean shape before a series began. Its level is the series' own so far, or with no
   * values the peers' median.
   *
   * @param own cut at the fit's cutoff; no later value of a peer is looked at
   */
  @Nullable Loan lend(String id, Gridded.Ready own, int periods) {
    double[] values = own.values();
    int edge = (int) Math.min(0, own.periodsUpTo(panel.lastTime()));
    List<Match> matches = nearest(id, own, edge);
    if (matches.isEmpty()) {
      return null;
    }
    double level =
        values.length == 0
            ? Medians.of(matches.stream().mapToDouble(Match::level).toArray())
            : mean(0, values.length, t -> Math.abs(values[t]));
    IntToDoubleFunction shared =
        t ->
            level
                * mean(
                    0,
                    matches.size(),
                    i -> matches.get(i).values.applyAsDouble(t) / matches.get(i).level);
    double[] borrowed = IntStream.range(-periods, 0).mapToDouble(shared).toArray();
    if (level == 0
        || Arrays.stream(borrowed).noneMatch(Double::isFinite)
        || Arrays.stream(borrowed).anyMatch(Double::isInfinite)) {
      return null;
    }
    // A mean is calmer than any one series, and an unseen series' level is only a guess.
    double scatter =
        mean(
            0,
            matches.size(),
            i -> {
              Match peer = matches.get(i);
              double factor = values.length == 0 ? 1 : level / peer.level;
              return mean(
                  edge - recent,
                  edge,
                  t ->
                      square(
                          (factor * peer.values.applyAsDouble(t) - shared.applyAsDouble(t))
                              / level));
            });
    List<String> lenders = matches.stream().map(match -> pool.get(match.place).id()).toList();
    return new Loan(
        own.after(borrowed, planned(own, matches, periods)),
        periods,
        Loan.Kind.PEERS,
        lenders,
        Z * level * Math.sqrt(scatter));
  }

  /**
   * The peers' mean prices and promotions, which explain their mean history. One that is always
   * above zero, as a price is, is brought to the borrower's size over the periods that both have.
   */
  private Map<String, double[]> planned(Gridded.Ready own, List<Match> matches, int periods) {
    Map<String, double[]> lent = new HashMap<>();
    for (String name : pool.get(0).planned().keySet()) {
      List<double[]> columns =
          matches.stream()
              .map(match -> requireNonNull(pool.get(match.place).planned().get(name)))
              .toList();
      IntToDoubleFunction theirs =
          t -> mean(0, matches.size(), i -> valueAt(columns.get(i), matches.get(i).start + t));
      double[] mine = own.covariates().column(name, 0, (long) own.values().length + horizon);
      double[] before = IntStream.range(-periods, 0).mapToDouble(theirs).toArray();
      double ratio = mean(0, mine.length, t -> mine[t] / theirs.applyAsDouble(t));
      if (Double.isFinite(ratio)
          && Arrays.stream(ArrayUtils.addAll(before, mine)).noneMatch(value -> value <= 0)) {
        Arrays.setAll(before, t -> before[t] * ratio);
      }
      lent.put(name, before);
    }
    return lent;
  }

  private static double valueAt(double[] values, long position) {
    return position >= 0 && position < values.length ? values[(int) position] : Double.NaN;
  }

  private List<Match> nearest(String id, Gridded.Ready own, int edge) {
    List<Driver> kinds = staticDrivers(own);
    double[] statics = staticsOf(own);
    PriorityQueue<Match> best = new PriorityQueue<>(NEAREST.reversed());
    for (int place = 0; place < pool.size(); place++) {
      double distance = distance(statics, pool.get(place).statics(), kinds);
      if (distance < (best.size() < neighbors ? 1 : best.element().distance)
          && !pool.get(place).id().equals(id)) {
        Match match = match(place, distance, own, edge);
        if (match != null && best.add(match) && best.size() > neighbors) {
          best.remove();
        }
      }
    }
    List<Match> sorted = best.stream().sorted(NEAREST).toList();
    return sorted.stream()
        .filter(match -> match.distance <= sorted.get(0).distance + TOLERANCE)
        .toList();
  }

  /** Gower's distance over the covariates that the borrower has; NaN if it has none. */
  private double distance(double[] own, double[] other, List<Driver> kinds) {
    return mean(
        0,
        own.length,
        i -> {
          double apart = Math.abs(own[i] - other[i]);
          if (Double.isNaN(own[i]) || apart == 0) {
            return apart;
          }
          return kinds.get(i).levels() == 0 && apart < reaches[i] ? apart / reaches[i] : 1;
        });
  }

  /** Null unless the peer was selling just before the borrower began. */
  private @Nullable Match match(int place, double distance, Gridded.Ready own, int edge) {
    Peer peer = pool.get(place);
    long start =
        panel.frequency().gridFrom(peer.origin()).floorIndex(own.timeAt(0)) - peer.offset();
    IntToDoubleFunction values = t -> valueAt(peer.values(), start + t);
    double before = mean(edge - recent, edge, t -> Math.abs(values.applyAsDouble(t)));
    double level =
        own.values().length == 0
            ? before
            : mean(
                0,
                own.values().length,
                t ->
                    Double.isNaN(own.values()[t]) ? Double.NaN : Math.abs(values.applyAsDouble(t)));
    return before > 0 && level > 0 ? new Match(place, distance, start, values, level) : null;
  }

  /** Of the values that are known; NaN if none is. */
  private static double mean(int from, int to, IntToDoubleFunction values) {
    double sum = 0;
    int known = 0;
    for (int i = from; i < to; i++) {
      double value = values.applyAsDouble(i);
      if (!Double.isNaN(value)) {
        sum += value;
        known++;
      }
    }
    return sum / known;
  }

  private static double square(double value) {
    return value * value;
  }
}
