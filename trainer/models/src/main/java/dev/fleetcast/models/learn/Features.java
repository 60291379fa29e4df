package dev.fleetcast.models.learn;

import dev.fleetcast.models.CannotFitException;
import dev.fleetcast.models.Driver;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.learn.Learner.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Builds a learner's row for a step after an origin, the same in training and in forecasting. */
final class Features {
  /** A cycle's last time round is averaged over this many parts of it, either way. */
  private static final int CYCLE_PARTS = 26;

  /** A fleet's typical noise counts as this many of a series' own errors. */
  static final int BORROWED_ERRORS = 4;

  /** A baseline of this many periods is taken to have twice the variance of an old one. */
  private static final double YOUNG = 8;

  private static final double LARGEST = 1e15;

  final Lags lags;
  final List<Input> inputs;
  final boolean global;
  final boolean direct;

  /** The size of a typical series' errors. */
  final double unit;

  final List<Column> columns;

  private final int[] lagList;
  private final int[] meanList;
  private final int[] cycleList;

  /** A driver that is an input. */
  record Input(String name, Driver.Role role, int levels, int monotone) {
    static Input of(Driver driver) {
      return new Input(
          driver.name(),
          driver.role(),
          driver.levels(),
          driver.levels() == 0 ? driver.monotone() : 0);
    }

    /** Whether its distance from the usual value is an input too. */
    boolean isRelative() {
      return levels == 0 && role == Driver.Role.FUTURE;
    }
  }

  Features(Lags lags, List<Input> inputs, boolean global, boolean direct, double unit) {
    this.lags = lags;
    this.inputs = inputs;
    this.global = global;
    this.direct = direct;
    this.unit = unit;
    lagList = lags.lags().stream().mapToInt(Integer::intValue).toArray();
    meanList = lags.means().stream().mapToInt(Integer::intValue).toArray();
    cycleList = lags.cycles().stream().mapToInt(Integer::intValue).toArray();
    columns = columns();
  }

  /**
   * Each input's place among a history's drivers.
   *
   * @throws CannotFitException if one is missing
   */
  int[] places(Series history) {
    List<String> names = history.context().drivers().stream().map(Driver::name).toList();
    int[] places = inputs.stream().mapToInt(input -> names.indexOf(input.name)).toArray();
    for (int i = 0; i < places.length; i++) {
      if (places[i] < 0) {
        throw new CannotFitException(
            "learned from " + inputs.get(i).name + ", which this series lacks");
      }
    }
    return places;
  }

  /** Writes a row from {@code at} on. What lies before the history reads as the level. */
  void fill(Track track, int[] places, int origin, int step, float[] row, int at) {
    int t = origin + step;
    double level = track.levels[origin];
    double inverse = 1 / unit(track);
    for (int lag : lagList) {
      int source = lags.source(lag, origin, step);
      row[at++] = source < 0 ? 0 : cell((track.adjusted[source] - level) * inverse);
    }
    for (int window : meanList) {
      row[at++] = cell((track.mean(Math.max(0, origin + 1 - window), origin) - level) * inverse);
    }
    for (int cycle : cycleList) {
      row[at++] = cell(lastTimeRound(track, cycle, origin, t) * inverse);
    }
    row[at++] = cell((track.mean(0, origin) - level) * inverse);
    row[at++] = cell(track.baseline.season().index(t) * inverse);
    row[at++] = cell(track.effects[t] * inverse);
    if (direct) {
      row[at++] = step;
    }
    if (global) {
      row[at++] = (float) track.baseline.rate();
      row[at++] = cell(track.noise / unit);
      row[at++] = (float) (1 / Math.sqrt(track.baseline.periods()));
    }
    for (int i = 0; i < places.length; i++) {
      Input input = inputs.get(i);
      row[at++] = cell(track.drivers.get(places[i]).value(t));
      if (input.isRelative()) {
        row[at++] = cell(track.unusual(places[i], t, origin));
        if (input.monotone == 0) {
          row[at++] = cell(track.unusual(places[i], t - 1, origin));
        }
      }
    }
  }

  /** The size of this series' errors, which is 1 to the learner. */
  double unit(Track track) {
    if (!global) {
      return unit;
    }
    double noise =
        (track.noise * track.errors + unit * BORROWED_ERRORS) / (track.errors + BORROWED_ERRORS);
    // A run of zeros has no noise, but promises none.
    noise = track.series.history().minimum() == 0 ? Math.max(noise, unit) : noise;
    return noise * Math.sqrt(1 + YOUNG / track.baseline.periods());
  }

  /** Where a row of the direct strategy holds its step. */
  int stepColumn() {
    return lagList.length + meanList.length + cycleList.length + 3;
  }

  /** What a learner should predict for a known period. */
  float label(Track track, int origin, int step) {
    int t = origin + step;
    return cell((track.series.values()[t] - track.offset(t) - track.levels[origin]) / unit(track));
  }

  private List<Column> columns() {
    List<Column> all = new ArrayList<>();
    lags.lags().forEach(lag -> all.add(new Column("lag_" + lag, 0, 0)));
    lags.means().forEach(window -> all.add(new Column("mean_" + window, 0, 0)));
    lags.cycles().forEach(cycle -> all.add(new Column("cycle_" + cycle, 0, 0)));
    all.add(new Column("mean", 0, 0));
    all.add(new Column("season", 0, 0));
    // A constrained driver reaches the learner through its own effect too.
    all.add(new Column("effect", 0, inputs.stream().anyMatch(i -> i.monotone != 0) ? 1 : 0));
    if (direct) {
      all.add(new Column("step", 0, 0));
    }
    if (global) {
      Stream.of("rate", "noise", "youth").forEach(name -> all.add(new Column(name, 0, 0)));
    }
    for (Input input : inputs) {
      all.add(new Column("driver:" + input.name, input.levels, input.monotone));
      if (input.isRelative()) {
        all.add(new Column("unusual:" + input.name, 0, input.monotone));
        if (input.monotone == 0) {
          all.add(new Column("previous:" + input.name, 0, 0));
        }
      }
    }
    return List.copyOf(all);
  }

  /** How the series went on from the same point of the last cycle. */
  private static double lastTimeRound(Track track, int cycle, int origin, int t) {
    int reach = cycle / CYCLE_PARTS;
    int centre = t - cycle;
    if (origin < cycle || centre + reach > origin) {
      return 0;
    }
    return track.mean(Math.max(0, centre - reach), centre + reach) - track.levels[origin - cycle];
  }

  private static float cell(double value) {
    // NaN, from drivers near the largest double, falls through to 0.
    return (float)
        (Math.abs(value) <= LARGEST ? value : value > 0 ? LARGEST : value < 0 ? -LARGEST : 0);
  }
}
