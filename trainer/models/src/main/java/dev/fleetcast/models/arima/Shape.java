package dev.fleetcast.models.arima;

import dev.fleetcast.models.numeric.Box;
import dev.fleetcast.models.statespace.Constant;
import dev.fleetcast.models.statespace.Family;
import dev.fleetcast.models.statespace.Polynomials;
import dev.fleetcast.models.statespace.StateSpace;
import java.util.Map;

/**
 * The orders of a seasonal ARIMA model. Its point holds the reflection coefficients of its four
 * factors in turn: AR, MA, seasonal AR and seasonal MA.
 *
 * @param hasMean whether the differenced values have a mean other than zero
 */
record Shape(int p, int q, int seasonalP, int seasonalQ, boolean hasMean, Differences differences)
    implements Family {
  static final int FACTORS = 4;
  private static final String[] NAMES = {"ar", "ma", "sar", "sma"};

  static boolean isMovingAverage(int factor) {
    return factor % 2 == 1;
  }

  int order(int factor) {
    return factor == 0 ? p : factor == 1 ? q : factor == 2 ? seasonalP : seasonalQ;
  }

  /** The step between a factor's lags. */
  int period(int factor) {
    return factor < 2 ? 1 : differences.period();
  }

  /** Where a factor starts in a point. */
  int offset(int factor) {
    return factor == 0 ? 0 : offset(factor - 1) + order(factor - 1);
  }

  int size() {
    return p + q + seasonalP + seasonalQ;
  }

  /** The coefficients, with the mean. */
  int estimated() {
    return size() + (hasMean ? 1 : 0);
  }

  double[] polynomial(double[] point, int factor) {
    return Polynomials.stable(point, offset(factor), order(factor));
  }

  /** Filtering divides by the moving averages, which magnifies rounding if they are barely so. */
  boolean isClearlyInvertible(double[] point) {
    return Polynomials.margin(point, offset(1), q) * Polynomials.margin(point, offset(3), seasonalQ)
        > Polynomials.LEAST_MARGIN;
  }

  Arma process(double[] point) {
    return new Arma(
        Polynomials.times(polynomial(point, 0), polynomial(point, 2), differences.period()),
        Polynomials.times(polynomial(point, 1), polynomial(point, 3), differences.period()));
  }

  @Override
  public StateSpace at(double[] point) {
    return process(point).integrated(differences);
  }

  /** With the range of the mean last, for the searches that put it in their point. */
  @Override
  public Box box() {
    Box box = Box.of(size() + 1, -Polynomials.MOST_REFLECTION, Polynomials.MOST_REFLECTION);
    box.lower()[size()] = Double.NEGATIVE_INFINITY;
    box.upper()[size()] = Double.POSITIVE_INFINITY;
    return box;
  }

  @Override
  public boolean isSound(double[] point) {
    return isClearlyInvertible(point) && process(point).isSound();
  }

  @Override
  public Constant constant() {
    return !hasMean ? Constant.NONE : differences.count() == 0 ? Constant.MEAN : Constant.DRIFT;
  }

  @Override
  public void describe(double[] point, Map<String, Object> parameters) {
    parameters.put("order", name());
    for (int factor = 0; factor < FACTORS; factor++) {
      double[] polynomial = polynomial(point, factor);
      for (int lag = 1; lag < polynomial.length; lag++) {
        parameters.put(NAMES[factor] + lag, (isMovingAverage(factor) ? 1 : -1) * polynomial[lag]);
      }
    }
  }

  /** Such as "(1,1,1)(0,1,1)[12]". */
  String name() {
    String plain = "(" + p + "," + differences.plain() + "," + q + ")";
    int seasonalD = differences.seasonal();
    return seasonalP + seasonalD + seasonalQ == 0
        ? plain
        : plain + "(" + seasonalP + "," + seasonalD + "," + seasonalQ + ")[" + period(2) + "]";
  }
}
