package dev.fleetcast.models.prophet;

import dev.fleetcast.models.CannotFitException;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.numeric.Sums;
import java.util.Arrays;

/**
 * Finds the mode by turns: the coefficients for a noise variance, then the variance for them. A
 * multiplicative curve is straightened about the latest coefficients, as Gauss and Newton do.
 */
final class Posterior {
  private static final int MOST_VARIANCE_ROUNDS = 40;
  private static final int MOST_STRAIGHTENINGS = 12;
  private static final int MOST_HALVINGS = 8;
  private static final double SETTLED = 1e-4;

  /** Squared errors below this share of the target's squares are rounding. */
  private static final double RESOLUTION = 1e-12;

  private final Prophet settings;
  private final Terms terms;
  private final Series history;
  private final double[][] columns;
  private final double[] precisions;
  private final double[] target;
  private final double floor;
  private double variance;

  /**
   * The fitted curve.
   *
   * @param variance of the noise
   */
  record Mode(Lasso solution, double variance, double degreesOfFreedom) {}

  Posterior(Prophet settings, Terms terms) {
    this.settings = settings;
    this.terms = terms;
    history = terms.history();
    columns = terms.columns(terms.design(), 0, history.length());
    precisions = terms.precisions(columns.length);
    if (history.knownCount() <= precisions.length) {
      throw new CannotFitException(
          "needs more known points than the %d terms of its line, seasons and drivers, but has %d"
              .formatted(precisions.length, history.knownCount()));
    }
    target = history.scaledValues();
    // A row of zeros is no evidence, so unknown periods need no bridge.
    for (int t = 0; t < target.length; t++) {
      target[t] = (target[t] - terms.origin()) / terms.unit();
      if (!history.isKnown(t)) {
        target[t] = 0;
        for (double[] column : columns) {
          column[t] = 0;
        }
      }
    }
    variance = Sums.squaresAbout(target, 0) / history.knownCount();
    floor = RESOLUTION * variance;
  }

  Mode mode() {
    double[] coefficients = new double[columns.length];
    Lasso lasso = solve(columns, target, coefficients);
    if (terms.multiplies()) {
      // The additive trend is a good start; its seasons are in other units.
      coefficients = lasso.coefficients();
      Arrays.fill(coefficients, terms.lineCount(), precisions.length, 0);
      lasso = straighten(coefficients);
    }
    double freedom = Math.max(1, history.knownCount() - lasso.activeCount());
    return new Mode(lasso, squaredErrors(lasso.coefficients()) / freedom, freedom);
  }

  private Lasso straighten(double[] start) {
    double[] from = start;
    for (int round = 1; ; round++) {
      Terms.Curve curve = terms.curve(columns, from);
      double[] straight = new double[target.length];
      Arrays.setAll(straight, t -> target[t] - curve.values()[t]);
      for (int i = 0; i < from.length; i++) {
        for (int t = 0; t < straight.length; t++) {
          straight[t] += from[i] * curve.derivatives()[i][t];
        }
      }
      Lasso lasso = solve(curve.derivatives(), straight, from);
      double[] to = lasso.coefficients();
      double before = cost(from);
      double after = cost(to);
      for (int halving = 0; halving < MOST_HALVINGS && after > before; halving++) {
        for (int i = 0; i < to.length; i++) {
          to[i] = (from[i] + to[i]) / 2;
        }
        after = cost(to);
      }
      if (round == MOST_STRAIGHTENINGS || !(before - after > SETTLED * before)) {
        return lasso;
      }
      from = to;
    }
  }

  private Lasso solve(double[][] derivatives, double[] values, double[] start) {
    Lasso lasso =
        new Lasso(derivatives, values, precisions, settings.changepointPriorScale(), start);
    for (int round = 0; round < MOST_VARIANCE_ROUNDS; round++) {
      lasso.solve(variance);
      double before = variance;
      // The posterior has no mode at a curve that can meet every point: it grows without limit
      // as the variance falls. So the errors count for at most twice the points left over.
      int spare = Math.max(1, history.knownCount() - lasso.activeCount());
      variance = Math.max(floor, lasso.squaredErrors() / Math.min(history.knownCount(), 2 * spare));
      if (Math.abs(variance - before) <= SETTLED * before) {
        break;
      }
    }
    return lasso;
  }

  /** The negative log posterior, times twice the noise variance. */
  private double cost(double[] coefficients) {
    double priors = 0;
    for (int i = 0; i < coefficients.length; i++) {
      priors +=
          i < precisions.length
              ? precisions[i] * coefficients[i] * coefficients[i]
              : 2 * Math.abs(coefficients[i]) / settings.changepointPriorScale();
    }
    return squaredErrors(coefficients) + variance * priors;
  }

  private double squaredErrors(double[] coefficients) {
    double[] errors = terms.curve(columns, coefficients).values();
    for (int t = 0; t < errors.length; t++) {
      errors[t] -= target[t];
    }
    return Sums.squaresAbout(errors, 0);
  }
}
