package dev.fleetcast.models.statespace;

import dev.fleetcast.models.numeric.NormalEquations;
import dev.fleetcast.models.numeric.Sums;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A regression whose errors follow a state-space model, solved by generalised least squares: the
 * filter whitens the values and each regressor alike.
 */
public final class Solution {
  /** In units of a sample's squared range, a smaller variance is rounding. */
  public static final double LEAST_VARIANCE = 1e-20;

  /**
   * A regressor's effect is expected to be within about this many standard deviations of the
   * values. That barely moves a coefficient which the data can settle, and tames the rest.
   */
  private static final double PRIOR_REACH = 2;

  private final StateSpace system;
  private final Sample sample;
  private final Constant constant;

  /** The regressors, the constant, and last the values. */
  private final double[][] columns;

  private final KalmanFilter filter;
  private final Estimates estimates;

  /**
   * What stays frozen as the history grows.
   *
   * @param factor the Cholesky factor of the coefficients' precision
   */
  @SuppressWarnings("ArrayRecordComponent")
  private record Estimates(double[] coefficients, double[][] factor, double squares, int count) {}

  /** Filters a sample and estimates its regression. */
  public Solution(StateSpace system, Sample sample, Constant constant) {
    this.system = system;
    this.sample = sample;
    this.constant = constant;
    columns = columnsOf(sample, constant);
    filter = new KalmanFilter(system, sample, columns);
    estimates = estimate();
  }

  /** Filters a longer sample with the estimates of a shorter one. */
  Solution(Solution frozen, Sample longer) {
    system = frozen.system;
    sample = longer;
    constant = frozen.constant;
    columns = columnsOf(longer, constant);
    filter = new KalmanFilter(system, longer, columns);
    estimates = frozen.estimates;
  }

  /** The values less the regressors' effects; the constant's stays in. */
  public double[] adjustedValues() {
    return lessEffects(columns, estimates.coefficients(), sample.regressorCount());
  }

  /** What the states must explain: the values less the regressors and the constant. */
  double[] residuals() {
    return lessEffects(columns, estimates.coefficients(), columns.length - 1);
  }

  /** The number of values in the likelihood. */
  public int count() {
    return estimates.count();
  }

  /** Minus twice the log likelihood, in the sample's units. */
  public double deviance() {
    double variance = estimates.squares() / count() + LEAST_VARIANCE;
    return count() * (StrictMath.log(2 * Math.PI * variance) + 1)
        + filter.determinant().logarithm();
  }

  /** The length of the filter's errors, which are not all independent. */
  int errorCount() {
    return filter.errors()[0].length;
  }

  double squares() {
    return estimates.squares();
  }

  Sample sample() {
    return sample;
  }

  Constant constant() {
    return constant;
  }

  /** Those of the regressors, then that of the constant. */
  double[] coefficients() {
    return estimates.coefficients();
  }

  double[] state() {
    return lessEffects(filter.states(), estimates.coefficients(), columns.length - 1);
  }

  double[][] covariance() {
    return filter.covariance();
  }

  /** Writes the forecasts, and their variances as multiples of the unknown one. */
  void project(double[] mean, double[] variance) {
    int end = sample.length() + mean.length;
    List<double[]> future = sample.regressors(sample.length(), end);
    constant.addTo(future, sample.length(), end);
    double[][] expected = filter.means(mean.length);
    double[] spread = filter.variances(mean.length);
    int size = future.size();
    double[] surprise = new double[size];
    for (int step = 0; step < mean.length; step++) {
      for (int i = 0; i < size; i++) {
        surprise[i] = future.get(i)[step] - expected[i][step];
      }
      double[] leverage = NormalEquations.solveFactored(estimates.factor(), surprise);
      mean[step] = expected[size][step] + Sums.dot(surprise, estimates.coefficients(), size);
      variance[step] = spread[step] + Sums.dot(surprise, leverage, size);
    }
  }

  private static double[][] columnsOf(Sample sample, Constant constant) {
    List<double[]> columns = new ArrayList<>(sample.regressors());
    constant.addTo(columns, 0, sample.length());
    columns.add(sample.values());
    return columns.toArray(new double[0][]);
  }

  private Estimates estimate() {
    double[][] errors = filter.errors();
    int size = errors.length - 1;
    int count = filter.count();
    double[][] gram = new double[size + 1][size + 1];
    for (int i = 0; i <= size; i++) {
      for (int j = 0; j <= i; j++) {
        gram[i][j] = Sums.dot(errors[i], errors[j], errorCount());
      }
    }
    Estimates rough = solve(gram, gram[size][size] / count);
    // The prior's weight depends on the noise, which the first solution measures.
    return sample.regressorCount() == 0
        ? rough
        : solve(gram, rough.squares() / Math.max(1, count - size));
  }

  private Estimates solve(double[][] gram, double noise) {
    int size = gram.length - 1;
    double[][] factor = new double[size][];
    Arrays.setAll(factor, i -> gram[i].clone());
    if (sample.regressorCount() > 0) {
      double[] values = sample.values();
      double spread =
          Sums.squaresAbout(values, Sums.mean(values, 0, values.length)) / values.length;
      double ridge = (noise + LEAST_VARIANCE) / (spread + LEAST_VARIANCE);
      for (int i = 0; i < sample.regressorCount(); i++) {
        factor[i][i] += ridge / (PRIOR_REACH * PRIOR_REACH);
      }
    }
    NormalEquations.factor(factor);
    double[] coefficients = NormalEquations.solveFactored(factor, gram[size]);
    double[] left = lessEffects(filter.errors(), coefficients, size);
    return new Estimates(coefficients, factor, Sums.dot(left, left, left.length), filter.count());
  }

  /** The last row, less the first {@code count} rows times their coefficients. */
  private static double[] lessEffects(double[][] rows, double[] coefficients, int count) {
    double[] left = rows[rows.length - 1].clone();
    for (int i = 0; i < count; i++) {
      double[] row = rows[i];
      double coefficient = coefficients[i];
      for (int t = 0; t < left.length; t++) {
        left[t] -= coefficient * row[t];
      }
    }
    return left;
  }
}
