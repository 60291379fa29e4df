package dev.fleetcast.engine.grid;

import dev.fleetcast.engine.Text;
import dev.fleetcast.engine.calendar.Grid;
import dev.fleetcast.engine.calendar.Times;
import dev.fleetcast.engine.config.DataConfig;
import dev.fleetcast.engine.config.DataConfig.Duplicates;
import dev.fleetcast.engine.config.DataConfig.GridPolicy;
import dev.fleetcast.engine.config.DataConfig.Origin;
import dev.fleetcast.engine.grid.Gridded.Failed;
import dev.fleetcast.engine.grid.Gridded.Fault;
import dev.fleetcast.engine.shard.SeriesRows;
import dev.fleetcast.engine.source.Projection;
import java.util.Arrays;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Puts a series on its calendar grid, by the config's rules. The row order never matters. */
public final class Gridder {
  private final DataConfig data;
  private final Profile profile;
  private final int orderColumn;
  private final int endColumn;

  public Gridder(DataConfig data, Profile profile) {
    this.data = data;
    this.profile = profile;
    Projection projection = Projection.of(data);
    orderColumn = projection.indexOf(Projection.Role.ORDER);
    endColumn = projection.indexOf(Projection.Role.END);
  }

  public Gridded place(SeriesRows rows) {
    if (data.asOf() != null) {
      rows.hideTargetsAfter(data.lastVisibleTime());
    }
    long first = Long.MAX_VALUE;
    long last = Long.MIN_VALUE;
    for (int row = 0; row < rows.size(); row++) {
      first = Math.min(first, rows.time(row));
      last = Math.max(last, rows.time(row));
    }
    boolean reachesPanelEnd =
        data.gridPolicy() == GridPolicy.FILL_ZERO || data.forecastOrigin() == Origin.PANEL_END;
    long end = reachesPanelEnd ? Math.max(last, profile.lastTime()) : last;
    Grid grid = profile.frequency().gridFrom(first);
    long periods = grid.floorIndex(end) + 1;
    if (periods > DataConfig.MAX_POINTS) {
      return failed(
          Fault.TOO_LONG,
          "it spans %,d periods, from %s to %s, and the limit is %,d. Look for a mistyped date",
          periods,
          Times.format(first),
          Times.format(end),
          DataConfig.MAX_POINTS);
    }
    Placement placement = new Placement(rows, grid, (int) periods);
    Failed failure = placement.fill();
    return failure != null ? failure : placement.finish();
  }

  private static Failed failed(Fault fault, String template, @Nullable Object... values) {
    return new Failed(fault, Text.format(template, values));
  }

  /** One series on its way to the grid. */
  private final class Placement {
    private final SeriesRows rows;
    private final Grid grid;
    private final double[] values;
    private final boolean[] hasRow;
    private int repeats;

    Placement(SeriesRows rows, Grid grid, int periods) {
      this.rows = rows;
      this.grid = grid;
      values = new double[periods];
      hasRow = new boolean[periods];
      Arrays.fill(values, Double.NaN);
    }

    @Nullable Failed fill() {
      int[] positions = new int[rows.size()];
      long firstOffGrid = Long.MAX_VALUE;
      int firstRepeat = Integer.MAX_VALUE;
      int position = -1;
      for (int row = 0; row < rows.size(); row++) {
        long time = rows.time(row);
        // Rows mostly come in order, and checking a guess is cheaper than dividing.
        if (grid.timeAt(++position) != time) {
          position = (int) grid.floorIndex(time);
          firstOffGrid =
              grid.timeAt(position) == time ? firstOffGrid : Math.min(firstOffGrid, time);
        }
        if (hasRow[position]) {
          repeats++;
          firstRepeat = Math.min(firstRepeat, position);
        }
        hasRow[position] = true;
        positions[row] = position;
        values[position] = rows.value(Projection.TARGET, row);
      }
      if (firstOffGrid != Long.MAX_VALUE) {
        return failed(
            Fault.OFF_GRID,
            "%s is not a whole number of %s steps after its first time, %s. Correct that row or data.freq",
            Times.format(firstOffGrid),
            profile.frequency().code(),
            time(0));
      }
      return repeats == 0 ? null : mergeRepeats(positions, firstRepeat);
    }

    private @Nullable Failed mergeRepeats(int[] positions, int firstRepeat) {
      if (data.duplicates() == Duplicates.FAIL) {
        return failed(
            Fault.REPEATED_TIME,
            "it has more than one row for %s. Set data.duplicates to sum, mean or last, or remove the extra rows",
            time(firstRepeat));
      }
      int undecided = Repeats.merge(rows, positions, data.duplicates(), orderColumn, values);
      if (undecided < 0) {
        return null;
      }
      return data.duplicates() == Duplicates.LAST
          ? failed(
              Fault.REPEATED_TIME,
              "its rows for %s differ, and column %s does not say which is last. Correct those rows",
              time(undecided),
              data.duplicatesOrderCol())
          : notFinite(undecided);
    }

    Gridded finish() {
      int lastKnown = lastKnown();
      long panelEnd = grid.floorIndex(profile.lastTime());
      String ended = whyInactive(lastKnown, panelEnd);
      if (ended != null) {
        return new Gridded.Inactive(ended);
      }
      if (lastKnown < 0) {
        return failed(
            Fault.NO_TARGET,
            "none of its rows has a value in column %s. Add its history or remove it",
            data.targetCol());
      }
      boolean fillZero = data.gridPolicy() == GridPolicy.FILL_ZERO;
      int from = firstKept();
      int absent = 0;
      int empty = 0;
      for (int at = from; at <= (fillZero ? panelEnd : lastKnown); at++) {
        if (Double.isInfinite(values[at])) {
          return notFinite(at);
        } else if (hasRow[at]) {
          empty += Double.isNaN(values[at]) ? 1 : 0;
        } else if (data.gridPolicy() == GridPolicy.STRICT) {
          return failed(
              Fault.ABSENT_DATE,
              "it has no row for %s. Add the row, or set data.grid_policy to bridge or fill_zero",
              time(at));
        } else {
          absent++;
          values[at] = fillZero ? 0 : Double.NaN;
        }
      }
      int to = lastKnown() + 1;
      int lead = data.forecastOrigin() == Origin.PANEL_END ? (int) (panelEnd + 1 - to) : 0;
      double[] kept = to - from == values.length ? values : Arrays.copyOfRange(values, from, to);
      return new Gridded.Ready(
          kept, grid, from, lead, new Gridded.Repairs(absent, empty, repeats), Covariates.NONE);
    }

    private @Nullable String whyInactive(int lastKnown, long panelEnd) {
      if (endColumn >= 0) {
        OptionalDouble end =
            IntStream.range(0, rows.size())
                .mapToDouble(row -> rows.value(endColumn, row))
                .filter(Double::isFinite)
                .max();
        if (end.isPresent() && end.getAsDouble() < (double) grid.timeAt(panelEnd + 1)) {
          return "it ended on " + Times.format((long) end.getAsDouble());
        }
      }
      if (lastKnown < 0 && data.asOf() != null) {
        return "it has no value up to " + data.asOf();
      }
      Integer allowed = data.inactiveAfter();
      boolean silent = allowed != null && lastKnown >= 0 && panelEnd - lastKnown >= allowed;
      return silent ? "it has no value after " + time(lastKnown) : null;
    }

    private int lastKnown() {
      int at = values.length - 1;
      while (at >= 0 && Double.isNaN(values[at])) {
        at--;
      }
      return at;
    }

    /** The first known value, or with trimming the first that is not zero, if there is one. */
    private int firstKept() {
      int firstKnown = 0;
      while (Double.isNaN(values[firstKnown])) {
        firstKnown++;
      }
      if (!data.trimLeadingZeros()) {
        return firstKnown;
      }
      return IntStream.range(firstKnown, values.length)
          .filter(at -> Math.abs(values[at]) > 0)
          .findFirst()
          .orElse(firstKnown);
    }

    private Failed notFinite(int position) {
      return failed(
          Fault.NOT_FINITE,
          "its value for %s is infinite. Correct it or leave it empty",
          time(position));
    }

    private String time(int position) {
      return Times.format(grid.timeAt(position));
    }
  }
}
