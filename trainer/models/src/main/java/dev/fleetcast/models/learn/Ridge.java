package dev.fleetcast.models.learn;

import dev.fleetcast.models.numeric.NormalEquations;
import dev.fleetcast.models.numeric.SignedRidge;
import dev.fleetcast.models.numeric.Sums;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Ridge regression on standardised inputs.
 *
 * @param alpha the penalty; null to choose it by generalised cross-validation
 */
record Ridge(@Nullable Double alpha) implements Learner {
  /** The penalties to choose from, as multiples of the number of rows. */
  private static final double[] PENALTIES = {1e-4, 1e-2, 0.1, 1, 10};

  /** Above 1, cross-validation errs on the smooth side, as it should with few rows. */
  private static final double CAUTION = 1.4;

  private static final int BLOCK = 256;

  @Override
  public Predictor train(Rows rows, long seed, int threads) {
    Encoding encoding = Encoding.of(rows);
    int count = encoding.terms().size();
    double[] labels = new double[rows.count()];
    Arrays.setAll(labels, i -> rows.labels()[i]);
    double mean = Sums.mean(labels, 0, labels.length);
    double[][] gram = new double[count][count];
    double[] moments = new double[count];
    accumulate(rows, encoding, gram, moments);
    double squares = Sums.squaresAbout(labels, mean);
    double penalty = alpha != null ? alpha : choose(gram, moments, squares, rows.count());
    int[] signs =
        encoding.terms().stream()
            .mapToInt(t -> rows.columns().get(t.column()).monotone())
            .toArray();
    double[] weights = SignedRidge.solve(gram, moments, filled(count, penalty), signs);
    return new Line(encoding, penalty, mean, weights);
  }

  @Override
  public Predictor read(List<String> lines, List<Column> columns) {
    double[] numbers =
        Arrays.stream(lines.get(lines.size() - 1).split(" ", -1))
            .skip(1)
            .mapToDouble(Double::parseDouble)
            .toArray();
    return new Line(
        Encoding.read(lines),
        numbers[0],
        numbers[1],
        Arrays.copyOfRange(numbers, 2, numbers.length));
  }

  /** A block at a time, so that the products stay in the cache. */
  private static void accumulate(Rows rows, Encoding encoding, double[][] gram, double[] moments) {
    double[][] block = new double[gram.length][Math.min(BLOCK, rows.count())];
    double[] labels = new double[BLOCK];
    int width = rows.columns().size();
    for (int from = 0; from < rows.count(); from += BLOCK) {
      int size = Math.min(BLOCK, rows.count() - from);
      for (int r = 0; r < size; r++) {
        labels[r] = rows.labels()[from + r];
      }
      for (int i = 0; i < gram.length; i++) {
        Encoding.Term term = encoding.terms().get(i);
        for (int r = 0; r < size; r++) {
          block[i][r] = term.of(rows.cells(), (from + r) * width);
        }
        for (int j = 0; j <= i; j++) {
          gram[i][j] += Sums.dot(block[i], block[j], size);
        }
        moments[i] += Sums.dot(block[i], labels, size);
      }
    }
  }

  private static double choose(double[][] gram, double[] moments, double squares, int rows) {
    int count = gram.length;
    double best = PENALTIES[PENALTIES.length - 1] * rows;
    double least = Double.POSITIVE_INFINITY;
    for (double share : PENALTIES) {
      double penalty = share * rows;
      double[][] factor = SignedRidge.factor(gram, filled(count, penalty));
      double[] weights = NormalEquations.solveFactored(factor, moments);
      double errors =
          squares - Sums.dot(weights, moments, count) - penalty * Sums.dot(weights, weights, count);
      double free = rows - CAUTION * (1 + count - penalty * inverseTrace(factor));
      if (free > 0 && errors / (free * free) < least) {
        least = errors / (free * free);
        best = penalty;
      }
    }
    return best;
  }

  /** The trace of a matrix's inverse is the sum of the squares in its factor's inverse. */
  private static double inverseTrace(double[][] factor) {
    double trace = 0;
    double[] column = new double[factor.length];
    for (int j = 0; j < factor.length; j++) {
      for (int i = j; i < factor.length; i++) {
        double sum = i == j ? 1 : 0;
        for (int k = j; k < i; k++) {
          sum -= factor[i][k] * column[k];
        }
        column[i] = sum / factor[i][i];
        trace += column[i] * column[i];
      }
    }
    return trace;
  }

  private static double[] filled(int count, double value) {
    double[] values = new double[count];
    Arrays.fill(values, value);
    return values;
  }

  @SuppressWarnings("ArrayRecordComponent")
  private record Line(Encoding encoding, double alpha, double intercept, double[] weights)
      implements Predictor {
    @Override
    public double predict(float[] row) {
      return intercept + Sums.dot(weights, encoding.apply(row), weights.length);
    }

    @Override
    public List<String> lines() {
      return encoding.linesAnd(
          "ridge "
              + alpha
              + " "
              + intercept
              + Arrays.stream(weights)
                  .mapToObj(weight -> " " + weight)
                  .collect(Collectors.joining()));
    }

    @Override
    public Map<String, Object> parameters() {
      return Map.of("alpha", alpha);
    }
  }
}
