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
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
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
  public Covariates after(double[] borrowed, Map<String, double[]> lent) {
    double[][] longer = new double[columns.length][];
    for (int i = 0; i < columns.length; i++) {
      Covariate covariate = run.covariates.get(i);
      double[] own = columns[i];
      double[] before =
          lent.getOrDefault(covariate.name(), column(covariate.name(), -borrowed.length, 0));
      if (covariate.role() == Driver.Role.STATIC) {
        longer[i] = Double.isNaN(own[0]) ? before : own;
      } else {
        longer[i] = ArrayUtils.addAll(before, Arrays.copyOfRange(own, offset, own.length));
      }
    }
    double[] all = ArrayUtils.addAll(borrowed, Arrays.copyOfRange(targets, offset, targets.length));
    return new SeriesCovariates(run, grid.from(offset - borrowed.length), 0, all, longer, null);
  }

  @Override
  public double[] column(String name, long from, long to) {
    int index = run.covariates.stream().map(Covariate::name).toList().indexOf(name);
    double[] all = columns[index];
    return run.covariates.get(index).role() == Driver.Role.STATIC
        ? all
        : LongStream.range(offset + from, offset + to)
            .mapToDouble(t -> t >= 0 && t < all.length ? all[(int) t] : Double.NaN)
            .toArray();
  }

  @Override
  public double[][] columns(int periods) {
    return run.covariates.stream()
        .map(covariate -> column(covariate.name(), 0, periods))
        .toArray(double[][]::new);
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
