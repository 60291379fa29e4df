package dev.fleetcast.models.regression;

import dev.fleetcast.models.Driver;
import dev.fleetcast.models.Explanation;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.numeric.Sums;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/**
 * A series' drivers as the columns of a regression. Each is centred and scaled over the history,
 * and runs on through the horizon, {@linkplain Driver#heldNear held near} the history. A driver
 * that never varied in the history has no column.
 */
public final class Design {
  /** Beyond this, a category's rarer levels share the reference level. */
  private static final int MOST_LEVELS = 32;

  private final int length;
  private final List<Term> terms = new ArrayList<>();
  private final List<double[]> columns = new ArrayList<>();

  /**
   * How a column is made from a driver.
   *
   * @param level the category that it flags, or -1 for a number
   * @param rest the column's value when the driver is at rest
   */
  private record Term(
      String driver, int level, double mean, double spread, double rest, int sign) {}

  /** Uses all of the history's drivers that vary in time. */
  public Design(Series history) {
    length = history.length();
    for (Driver driver : history.context().drivers()) {
      if (driver.role() == Driver.Role.STATIC) {
        continue;
      }
      if (driver.levels() == 0) {
        add(driver, -1);
      } else {
        addLevels(driver);
      }
    }
  }

  private Design(List<Term> frozen, Series longer) {
    length = longer.length();
    Map<String, Driver> drivers = new HashMap<>();
    longer.context().drivers().forEach(driver -> drivers.put(driver.name(), driver));
    for (Term term : frozen) {
      Driver driver = Objects.requireNonNull(drivers.get(term.driver()), term.driver());
      add(term, raw(driver, term.level()));
    }
  }

  /** The same columns, centred and scaled as before, over a longer history with these drivers. */
  public Design over(Series longer) {
    return new Design(terms, longer);
  }

  /**
   * For a persisted model, each column's effect: its coefficient times the driver's distance from
   * the centre. With a level, the driver counts as 1 at that level and 0 elsewhere.
   *
   * @param unit turns an effect into the forecast's units
   */
  public List<Map<String, Object>> describe(double[] coefficients, double unit) {
    List<Map<String, Object>> described = new ArrayList<>();
    for (int i = 0; i < terms.size(); i++) {
      Term term = terms.get(i);
      Map<String, Object> column = new LinkedHashMap<>();
      column.put("driver", term.driver());
      if (term.level() >= 0) {
        column.put("level", term.level());
      }
      column.put("centre", term.mean());
      column.put("coefficient", coefficients[i] * unit / term.spread());
      described.add(column);
    }
    return described;
  }

  /** The columns, which callers must not change. */
  public double[][] columns() {
    return columns.toArray(double[][]::new);
  }

  /** For each column, the sign that its driver's constraint asks of its coefficient, or 0. */
  public int[] signs() {
    return terms.stream().mapToInt(Term::sign).toArray();
  }

  /** The drivers' joint effect in a period, counted from the history's first. */
  public double effect(double[] coefficients, int index) {
    double sum = 0;
    for (int i = 0; i < columns.size(); i++) {
      sum += coefficients[i] * columns.get(i)[index];
    }
    return sum;
  }

  /**
   * Splits a forecast. A flag is measured from off, a category from its commonest level, and any
   * other number from its mean.
   *
   * @param coefficients the first are those of {@link #columns}
   * @param unit turns an effect into the forecast's units
   */
  public Explanation explain(double[] forecast, double[] coefficients, double unit) {
    double[] baseline = forecast.clone();
    Map<String, double[]> attributions = new LinkedHashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      Term term = terms.get(i);
      double[] shares =
          attributions.computeIfAbsent(term.driver(), name -> new double[forecast.length]);
      for (int step = 0; step < forecast.length; step++) {
        double effect = coefficients[i] * (columns.get(i)[length + step] - term.rest()) * unit;
        shares[step] += effect;
        baseline[step] -= effect;
      }
    }
    return new Explanation(baseline, attributions);
  }

  private void addLevels(Driver driver) {
    Map<Double, Integer> counts = new TreeMap<>();
    for (int t = 0; t < length; t++) {
      counts.merge(driver.value(t), 1, Integer::sum);
    }
    counts.entrySet().stream()
        .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
        .limit(MOST_LEVELS)
        .skip(1)
        .map(Map.Entry::getKey)
        .forEach(level -> add(driver, level.intValue()));
  }

  private double[] raw(Driver driver, int level) {
    return level < 0
        ? driver.heldNear(length).values().clone()
        : Arrays.stream(driver.values()).map(value -> value == level ? 1 : 0).toArray();
  }

  private void add(Driver driver, int level) {
    double[] values = raw(driver, level);
    double mean = Sums.mean(values, 0, length);
    double squares = 0;
    boolean flag = true;
    for (int t = 0; t < length; t++) {
      squares += (values[t] - mean) * (values[t] - mean);
      flag &= values[t] == 0 || values[t] == 1;
    }
    double spread = Math.sqrt(squares / length);
    if (spread > 0) {
      add(
          new Term(
              driver.name(), level, mean, spread, flag ? -mean / spread : 0, driver.monotone()),
          values);
    }
  }

  private void add(Term term, double[] values) {
    Arrays.setAll(values, t -> (values[t] - term.mean()) / term.spread());
    terms.add(term);
    columns.add(values);
  }
}
