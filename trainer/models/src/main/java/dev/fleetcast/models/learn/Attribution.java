package dev.fleetcast.models.learn;

import dev.fleetcast.models.Driver;
import dev.fleetcast.models.Explanation;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.numeric.Sums;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/**
 * Explains any forecast by making it again with the drivers at rest, and then waking them one by
 * one. Drivers interact, so it averages two opposite orders; each sums to the forecast.
 */
final class Attribution {
  private Attribution() {}

  /** Static columns and the clock are part of the baseline. */
  static Optional<Explanation> of(Series history, Function<List<Driver>, double[]> forecast) {
    List<Driver> actual = history.context().drivers();
    List<Driver> resting = new ArrayList<>(actual);
    List<Integer> awake = new ArrayList<>();
    List<String> names = new ArrayList<>();
    for (int i = 0; i < actual.size(); i++) {
      if (Driver.REGRESSORS.contains(actual.get(i).role())) {
        names.add(actual.get(i).name());
        resting.set(i, atRest(actual.get(i), history.length()));
        if (!Arrays.equals(resting.get(i).values(), actual.get(i).values())) {
          awake.add(i);
        }
      }
    }
    if (names.isEmpty()) {
      return Optional.empty();
    }
    double[] baseline = forecast.apply(resting);
    Map<String, double[]> attributions = new LinkedHashMap<>();
    names.forEach(name -> attributions.put(name, new double[baseline.length]));
    for (int order = 0; order < 2; order++) {
      List<Driver> drivers = new ArrayList<>(resting);
      double[] before = baseline;
      for (int i : awake) {
        drivers.set(i, actual.get(i));
        double[] after = forecast.apply(drivers);
        double[] shares = Objects.requireNonNull(attributions.get(actual.get(i).name()));
        for (int step = 0; step < shares.length; step++) {
          shares[step] += (after[step] - before[step]) / 2;
        }
        before = after;
      }
      Collections.reverse(awake);
    }
    return Optional.of(new Explanation(baseline, attributions));
  }

  /** After the history a flag is off, a category its commonest level, and a number its mean. */
  private static Driver atRest(Driver driver, int length) {
    double[] values = driver.values().clone();
    double rest = 0;
    if (driver.levels() > 0) {
      int[] counts = new int[driver.levels()];
      for (int t = 0; t < length; t++) {
        rest = ++counts[(int) values[t]] > counts[(int) rest] ? values[t] : rest;
      }
    } else if (Arrays.stream(values, 0, length).anyMatch(value -> value != 0 && value != 1)) {
      rest = Sums.mean(values, 0, length);
    }
    Arrays.fill(values, length, values.length, rest);
    return new Driver(
        driver.name(), driver.source(), driver.role(), driver.levels(), driver.monotone(), values);
  }
}
