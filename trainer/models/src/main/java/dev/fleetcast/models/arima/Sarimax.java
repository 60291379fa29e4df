package dev.fleetcast.models.arima;

import dev.fleetcast.models.Description;
import dev.fleetcast.models.Driver;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.numeric.LevenbergMarquardt;
import dev.fleetcast.models.statespace.Fit;
import dev.fleetcast.models.statespace.FittedStates;
import dev.fleetcast.models.statespace.Sample;
import dev.fleetcast.models.statespace.SeasonPlan;
import dev.fleetcast.models.statespace.Solution;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** A regression whose errors are a seasonal ARIMA process of given orders, by exact likelihood. */
public record Sarimax(
    @Description("The orders [p, d, q]: autoregression, differences and moving average.")
        List<Integer> order,
    @Description("The seasonal orders [P, D, Q], or [P, D, Q, m] to name the season's length.")
        List<Integer> seasonalOrder)
    implements Forecaster {
  /** Every parameter at its default. */
  public static final Sarimax DEFAULTS = new Sarimax(List.of(1, 1, 1), List.of(0, 1, 1));

  /** A step of the filter costs the square of the season's length. */
  static final int LONGEST_SEASON = 48;

  static final int MOST_LAGS = 12;
  static final int MOST_SEASONAL_LAGS = 2;
  static final int MOST_DIFFERENCES = 2;

  private static final int LONGEST_NAMED_SEASON = 60;
  private static final LevenbergMarquardt ROUGH = new LevenbergMarquardt(10, 1e-3);
  private static final LevenbergMarquardt FINE = new LevenbergMarquardt(40, 1e-6);
  private static final int TURNS = 3;

  /** Checks the orders. */
  public Sarimax {
    if (!isWithin(order, MOST_LAGS, MOST_DIFFERENCES) || order.size() != 3) {
      throw new IllegalArgumentException(
          "order must be [p, d, q] with p and q from 0 to %d and d from 0 to %d, but is %s"
              .formatted(MOST_LAGS, MOST_DIFFERENCES, order));
    }
    if (!isWithin(seasonalOrder, MOST_SEASONAL_LAGS, 1) || !namesNoBadSeason(seasonalOrder)) {
      throw new IllegalArgumentException(
          ("seasonal_order must be [P, D, Q] or [P, D, Q, m] with P and Q from 0 to %d, D 0 or 1"
                  + " and m from 2 to %d (leave m out for a longer season), but is %s")
              .formatted(MOST_SEASONAL_LAGS, LONGEST_NAMED_SEASON, seasonalOrder));
    }
    order = List.copyOf(order);
    seasonalOrder = List.copyOf(seasonalOrder);
  }

  @Override
  public Set<Driver.Role> takes() {
    return Driver.REGRESSORS;
  }

  @Override
  public FittedModel fit(Series history) {
    SeasonPlan seasons = seasonsOf(history);
    Sample sample = new Sample(history, seasons);
    Shape shape = shape(seasons.inState());
    Differences differences = shape.differences();
    sample.require(differences.lost() + shape.estimated() + 1, "ARIMA" + shape.name());
    double[] levels = Pilot.adjustedValues(sample, seasons.inState());
    Differenced differenced = new Differenced(levels, differences, levels.length);
    double[] point = differenced.start(shape);
    differenced.approximate(shape, point, ROUGH);
    differenced.maximise(shape, point, FINE);
    double[] coefficients = Arrays.copyOf(point, shape.size());
    Solution solution;
    if (sample.knownFrom(0) < sample.length()) {
      solution = shape.maximise(sample, coefficients, FINE, TURNS);
    } else {
      solution = shape.solve(sample, coefficients);
      for (int turn = 1; turn < TURNS && sample.regressorCount() > 0; turn++) {
        new Differenced(solution.adjustedValues(), differences, levels.length)
            .maximise(shape, point, FINE);
        coefficients = Arrays.copyOf(point, shape.size());
        solution = shape.solve(sample, coefficients);
      }
    }
    return new FittedStates(List.of(new Fit(shape, coefficients, solution, 0)));
  }

  private SeasonPlan seasonsOf(Series history) {
    if (isAllZero(seasonalOrder)) {
      return new SeasonPlan(1, List.of());
    }
    return seasonalOrder.size() == 4
        ? new SeasonPlan(seasonalOrder.get(3), List.of())
        : SeasonPlan.own(history, LONGEST_SEASON);
  }

  private Shape shape(int period) {
    List<Integer> seasonal = period > 1 ? seasonalOrder : List.of(0, 0, 0);
    Differences differences = new Differences(order.get(1), seasonal.get(1), period);
    boolean hasMean = differences.count() == 0;
    return new Shape(
        order.get(0), order.get(2), seasonal.get(0), seasonal.get(2), hasMean, differences);
  }

  private static boolean isWithin(List<Integer> orders, int lags, int differences) {
    boolean within = orders != null && orders.size() >= 3;
    for (int i = 0; within && i < orders.size(); i++) {
      Integer value = orders.get(i);
      within = value != null && value >= 0 && (i > 2 || value <= (i == 1 ? differences : lags));
    }
    return within;
  }

  private static boolean namesNoBadSeason(List<Integer> orders) {
    return orders.size() == 3
        || (orders.size() == 4
            && (isAllZero(orders)
                || (orders.get(3) >= 2 && orders.get(3) <= LONGEST_NAMED_SEASON)));
  }

  private static boolean isAllZero(List<Integer> orders) {
    return orders.get(0) + orders.get(1) + orders.get(2) == 0;
  }
}
