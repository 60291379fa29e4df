package dev.fleetcast.engine.features;

import dev.fleetcast.engine.InputException;
import dev.fleetcast.engine.Text;
import dev.fleetcast.engine.config.FeaturesConfig;
import dev.fleetcast.engine.config.RunConfig;
import dev.fleetcast.engine.source.CovariateFacts;
import dev.fleetcast.models.Driver;
import dev.fleetcast.models.Driver.Role;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * A declared column, and the drivers that it makes.
 *
 * @param lags in periods; 0 is the column itself
 */
public record Covariate(CovariateFacts facts, Role role, List<Integer> lags, int monotone) {
  /** Refuses settings that do not suit what the scan found. */
  public static Covariate of(CovariateFacts facts, RunConfig config) {
    FeaturesConfig features = config.features();
    String name = facts.name();
    int monotone = features.monotonicConstraints().getOrDefault(name, 0);
    if (monotone != 0 && facts.isCategory()) {
      throw new InputException(
          Text.format(
              "features.monotonic_constraints names %s, which is a category and has no order. Remove it there.",
              Text.quote(name)));
    }
    List<Integer> asked = features.exogLags().getOrDefault(name, List.of());
    Covariate covariate;
    if (features.pastCovariates().contains(name)) {
      List<Integer> lags = asked.isEmpty() ? List.of(config.data().horizon()) : asked;
      covariate = new Covariate(facts, Role.PAST, lags, monotone);
    } else {
      Role role = features.futureCovariates().contains(name) ? Role.FUTURE : Role.STATIC;
      List<Integer> lags = Stream.concat(Stream.of(0), asked.stream()).toList();
      covariate = new Covariate(facts, role, lags, monotone);
    }
    for (int lag : covariate.lags) {
      if (lag > 0 && features.covariates().contains(covariate.nameAt(lag))) {
        throw new InputException(
            Text.format(
                "The covariate %s has the name of a lag of %s. Rename the column, or change features.exog_lags.",
                Text.quote(covariate.nameAt(lag)), Text.quote(name)));
      }
    }
    return covariate;
  }

  public String name() {
    return facts.name();
  }

  private String nameAt(int lag) {
    return lag == 0 ? name() : name() + "_lag_" + lag;
  }

  /**
   * Adds the drivers of one fit.
   *
   * @param column one value a period, NaN where it has none; a static column has just one
   */
  public void addDrivers(double[] column, Stretch fit, int seasonLength, List<Driver> drivers) {
    if (role == Role.STATIC) {
      drivers.add(driver(0, new double[] {Double.isNaN(column[0]) ? facts.median() : column[0]}));
      return;
    }
    int first = Math.max(fit.from() - Collections.max(lags), Math.min(0, fit.from()));
    double[] values = visible(column, first, role == Role.PAST ? fit.to() : fit.end(), fit.end());
    int history = fit.to() - first;
    Fill.gaps(values, history, role == Role.PAST ? history : values.length, facts.isCategory());
    if (role == Role.PAST) {
      Fill.ahead(values, history, seasonLength);
    }
    for (int lag : lags) {
      double[] shifted = new double[fit.end() - fit.from()];
      int start = fit.from() - lag - first;
      int early = Math.min(shifted.length, Math.max(0, -start));
      Arrays.fill(shifted, 0, early, values[0]);
      System.arraycopy(values, Math.max(0, start), shifted, early, shifted.length - early);
      drivers.add(driver(lag, shifted));
    }
  }

  /** The periods {@code [first, end)}, with nothing of the column from {@code hiddenFrom} on. */
  private static double[] visible(double[] column, int first, int hiddenFrom, int end) {
    double[] values = new double[end - first];
    Arrays.fill(values, Double.NaN);
    int start = Math.max(0, first);
    int count = Math.min(hiddenFrom, column.length) - start;
    if (count > 0) {
      System.arraycopy(column, start, values, start - first, count);
    }
    return values;
  }

  private Driver driver(int lag, double[] values) {
    return new Driver(nameAt(lag), name(), role, facts.levels().size(), monotone, values);
  }
}
