package dev.fleetcast.models.regression;

import dev.fleetcast.models.Driver;
import dev.fleetcast.models.Explanation;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.numeric.Sums;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A series' drivers as the columns of a regression. Each is centred and scaled over the history,
 * and runs on through the horizon. A driver that never varied in the history has no column.
 */
public final class Design {
  /** Beyond this, a category's rarer levels share the reference level. */
  private static final int MOST_LEVELS = 32;

  private final int length;
  private final List<Driver> owners = new ArrayList<>();
  private final List<double[]> columns = new ArrayList<>();

  /** For each column, its value when the driver is at rest. */
  private final List<Double> rests = new ArrayList<>();

  /** Uses all of the history's drivers that vary in time. */
  public Design(Series history) {
    length = history.length();
    for (Driver driver : history.context().drivers()) {
      if (driver.role() == Driver.Role.STATIC) {
        continue;
      }
      if (driver.levels() == 0) {
        add(driver, driver.values().clone());
      } else {
        addLevels(driver);
      }
    }
  }

  /** The columns, which callers must not change. */
  public double[][] columns() {
    return columns.toArray(double[][]::new);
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
      double[] shares =
          attributions.computeIfAbsent(owners.get(i).name(), name -> new double[forecast.length]);
      for (int step = 0; step < forecast.length; step++) {
        double effect = coefficients[i] * (columns.get(i)[length + step] - rests.get(i)) * unit;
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
        .forEach(
            level ->
                add(driver, Arrays.stream(driver.values()).map(v -> v == level ? 1 : 0).toArray()));
  }

  private void add(Driver driver, double[] values) {
    double mean = Sums.mean(values, 0, length);
    double squares = 0;
    boolean flag = true;
    for (int t = 0; t < length; t++) {
      squares += (values[t] - mean) * (values[t] - mean);
      flag &= values[t] == 0 || values[t] == 1;
    }
    double spread = Math.sqrt(squares / length);
    if (spread > 0) {
      Arrays.setAll(values, t -> (values[t] - mean) / spread);
      owners.add(driver);
      columns.add(values);
      rests.add(flag ? -mean / spread : 0);
    }
  }
}
