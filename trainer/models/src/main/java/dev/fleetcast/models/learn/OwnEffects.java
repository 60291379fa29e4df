package dev.fleetcast.models.learn;

import dev.fleetcast.models.Driver;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.numeric.SignedRidge;
import dev.fleetcast.models.numeric.Sums;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * How one series has answered its drivers, by a regression of its surprises on theirs. Taking that
 * out keeps promotions from polluting the lags, and lets a fleet's series differ in their answers.
 */
record OwnEffects(List<Term> terms) {
  static final OwnEffects NONE = new OwnEffects(List.of());

  /** A category with more levels is left to the learner. */
  private static final int MOST_LEVELS = 32;

  private static final double WIDEST_RATIO = 10;
  private static final int NUMBER = -1;

  /**
   * One driver's effect, or that of one of its levels.
   *
   * @param driver its place in the context
   * @param centre if positive, the driver acts by its relative distance from this, as a price does
   * @param from the input whose effect is 0
   */
  record Term(int driver, int level, double centre, double from, double coefficient) {
    double input(Driver owner, int t) {
      double value = owner.values()[t];
      if (centre > 0) {
        // Near log(value / centre), but bounded, and defined for any value.
        return 2 - 4 / (1 + (value > 0 ? value / centre : 0)) - from;
      }
      return (level == NUMBER ? value : value == level ? 1 : 0) - from;
    }
  }

  /** Fits the first {@code end} values, whose level moves at this rate. */
  static OwnEffects fit(double[] values, int end, Scaled series, double rate) {
    Series history = series.history();
    List<Driver> drivers = history.context().drivers();
    List<Term> terms = new ArrayList<>();
    List<double[]> columns = new ArrayList<>();
    double[] inputs = new double[end];
    for (Term candidate : candidates(drivers, end, series.scale().log())) {
      for (int t = 0; t < end; t++) {
        inputs[t] = candidate.input(drivers.get(candidate.driver), t);
      }
      double[] column = Smoother.errors(inputs, end, history, rate);
      double largest = Sums.largest(column);
      if (largest > Double.MIN_NORMAL && largest < Double.MAX_VALUE) {
        Arrays.setAll(column, t -> column[t] / largest);
        columns.add(column);
        terms.add(
            new Term(
                candidate.driver,
                candidate.level,
                candidate.centre,
                Sums.mean(inputs, 0, end),
                1 / largest));
      }
    }
    if (terms.isEmpty()) {
      return NONE;
    }
    int[] signs =
        terms.stream()
            .mapToInt(term -> term.level == NUMBER ? drivers.get(term.driver).monotone() : 0)
            .toArray();
    double rows = Math.max(1, history.degreesOfFreedom(end, 1));
    double[] found = regress(columns, Smoother.errors(values, end, history, rate), signs, rows);
    List<Term> kept = new ArrayList<>();
    for (int i = 0; i < found.length; i++) {
      Term term = terms.get(i);
      if (found[i] != 0) {
        kept.add(
            new Term(term.driver, term.level, term.centre, term.from, term.coefficient * found[i]));
      }
    }
    return new OwnEffects(kept);
  }

  /** The joint effect in each of the first {@code length} periods, of which some are history. */
  double[] over(List<Driver> drivers, int history, int length) {
    double[] effects = new double[length];
    for (Term term : terms) {
      Driver owner = drivers.get(term.driver);
      // A driver that never changed has the fleet's effect, which rests on changes seen elsewhere.
      if (length > history && FleetEffects.firstChange(owner, history) < history) {
        owner = owner.heldNear(history);
      }
      for (int t = 0; t < length; t++) {
        effects[t] += term.coefficient * term.input(owner, t);
      }
    }
    return effects;
  }

  static List<Term> candidates(List<Driver> drivers, int end, boolean log) {
    List<Term> terms = new ArrayList<>();
    for (int i = 0; i < drivers.size(); i++) {
      Driver driver = drivers.get(i);
      if (Driver.REGRESSORS.contains(driver.role()) && driver.levels() <= MOST_LEVELS) {
        for (int level = driver.levels() == 0 ? NUMBER : 0; level < driver.levels(); level++) {
          terms.add(new Term(i, level, log && level == NUMBER ? centre(driver, end) : 0, 0, 0));
        }
      }
    }
    return terms;
  }

  /** The middle of a covariate that has stayed well above zero; else 0. */
  private static double centre(Driver driver, int end) {
    double lowest = driver.values()[0];
    double highest = lowest;
    for (int t = 1; t < end; t++) {
      lowest = Math.min(lowest, driver.values()[t]);
      highest = Math.max(highest, driver.values()[t]);
    }
    boolean positive = driver.role() != Driver.Role.CALENDAR && lowest > highest / WIDEST_RATIO;
    return positive ? Math.sqrt(lowest) * Math.sqrt(highest) : 0;
  }

  /** Ridge, and then again with each penalty set by how far its effect stands out of the noise. */
  private static double[] regress(
      List<double[]> columns, double[] target, int[] signs, double rows) {
    int count = columns.size();
    double[][] gram = new double[count][count];
    double[] moments = new double[count];
    double[] penalties = new double[count];
    for (int i = 0; i < count; i++) {
      for (int j = 0; j <= i; j++) {
        gram[i][j] = Sums.dot(columns.get(i), columns.get(j), target.length);
      }
      moments[i] = Sums.dot(columns.get(i), target, target.length);
      penalties[i] = gram[i][i] * count / rows;
    }
    double[] first = SignedRidge.solve(gram, moments, penalties, signs);
    double unexplained = Sums.dot(target, target, target.length) - Sums.dot(first, moments, count);
    double noise = Math.max(0, unexplained) / Math.max(1, rows - count);
    for (int i = 0; i < count; i++) {
      penalties[i] = first[i] == 0 ? Double.POSITIVE_INFINITY : noise / (first[i] * first[i]);
    }
    return SignedRidge.solve(gram, moments, penalties, signs);
  }
}
