package dev.fleetcast.engine.grid;

import dev.fleetcast.engine.Text;
import dev.fleetcast.engine.calendar.Grid;
import dev.fleetcast.engine.features.CalendarFeatures;
import dev.fleetcast.engine.features.Covariate;
import dev.fleetcast.engine.features.Stretch;
import dev.fleetcast.models.Driver;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/** One series' columns on its grid, from which each fit's drivers are made when it asks. */
final class SeriesCovariates implements Covariates {
  /** What all series of a run share. */
  record Shared(List<Covariate> covariates, CalendarFeatures calendar, int seasonLength) {}

  private final Shared run;
  private final Grid grid;
  private final int offset;
  private final double[] targets;
  private final double[][] columns;
  private final @Nullable Limits limits;

  /** The arrays start at the grid's period 0, and callers count from {@code offset}. */
  SeriesCovariates(
      Shared run,
      Grid grid,
      int offset,
      double[] targets,
      double[][] columns,
      @Nullable Limits limits) {
    this.limits = limits;
    this.run = run;
    this.grid = grid;
    this.offset = offset;
    this.targets = targets;
    this.columns = columns;
  }

  @Override
  public List<Driver> drivers(int from, int to, int end, Set<Driver.Role> roles) {
    Stretch fit = new Stretch(offset + from, offset + to, offset + end);
    List<Driver> drivers = new ArrayList<>();
    for (int i = 0; i < columns.length; i++) {
      Covariate covariate = run.covariates.get(i);
      if (roles.contains(covariate.role())) {
        covariate.addDrivers(columns[i], fit, run.seasonLength, drivers);
      }
    }
    if (roles.contains(Driver.Role.CALENDAR)) {
      run.calendar.addCalendar(grid, fit, targets, run.seasonLength, drivers);
    }
    if (roles.contains(Driver.Role.CLOCK)) {
      run.calendar.addClock(grid, fit, drivers);
    }
    return drivers;
  }

  @Override
  public Covariates after(double[] borrowed, Covariates lent) {
    int origin = offset - borrowed.length;
    SeriesCovariates lender = lent instanceof SeriesCovariates series ? series : this;
    long lentOrigin = lender.grid.floorIndex(grid.timeAt(origin));
    double[][] longer = new double[columns.length][];
    for (int i = 0; i < columns.length; i++) {
      double[] own = columns[i];
      double[] other = lender.columns[i];
      if (run.covariates.get(i).role() == Driver.Role.STATIC) {
        longer[i] = Double.isNaN(own[0]) ? other : own;
      } else {
        longer[i] = new double[own.length - origin];
        Arrays.setAll(
            longer[i], t -> t < borrowed.length ? valueAt(other, lentOrigin + t) : own[origin + t]);
        // Else a promotion at the launch would be taken to have run for all of the borrowed past.
        if (lent == NONE
            && isUnseen()
            && !run.covariates.get(i).facts().isCategory()
            && isFlag(own)) {
          Arrays.fill(longer[i], 0, borrowed.length, 0);
        }
      }
    }
    double[] all = ArrayUtils.addAll(borrowed, Arrays.copyOfRange(targets, offset, targets.length));
    return new SeriesCovariates(run, grid.from(origin), 0, all, longer, null);
  }

  private boolean isUnseen() {
    return Double.isNaN(targets[offset]);
  }

  private static boolean isFlag(double[] column) {
    return Arrays.stream(column).allMatch(value -> value == 0 || value == 1 || Double.isNaN(value));
  }

  private static double valueAt(double[] column, long period) {
    return period >= 0 && period < column.length ? column[(int) period] : Double.NaN;
  }

  @Override
  public double[][] columns(int periods) {
    double[][] own = columns.clone();
    for (int i = 0; i < own.length; i++) {
      double[] column = columns[i];
      if (run.covariates.get(i).role() != Driver.Role.STATIC) {
        own[i] = new double[periods];
        Arrays.setAll(own[i], t -> valueAt(column, (long) offset + t));
      }
    }
    return own;
  }

  @Override
  public @Nullable Limits limits(int from, int to) {
    return limits == null ? null : limits.slice(offset + from, offset + to);
  }

  @Override
  public @Nullable String staticText(String name) {
    for (int i = 0; i < columns.length; i++) {
      Covariate covariate = run.covariates.get(i);
      if (covariate.role() == Driver.Role.STATIC && covariate.name().equals(name)) {
        double value = columns[i][0];
        if (Double.isNaN(value)) {
          return null;
        }
        return covariate.facts().isCategory()
            ? covariate.facts().levels().get((int) value)
            : Text.number(value);
      }
    }
    return null;
  }
}
