package dev.fleetcast.models.auto;

import dev.fleetcast.models.Series;
import dev.fleetcast.models.numeric.NormalEquations;
import dev.fleetcast.models.numeric.SignedRidge;
import dev.fleetcast.models.numeric.Sums;
import dev.fleetcast.models.regression.Design;
import dev.fleetcast.models.season.Fourier;
import dev.fleetcast.models.season.Seasons;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.IntToDoubleFunction;

/**
 * The drivers' effects on a series whose level wanders. The target and every column lose their own
 * smoothed level first, so that slow drifts that merely coincide are not taken for a cause.
 *
 * @param coefficients the first are the design's; the rest stood in for the seasons
 * @param loss minus the log-likelihood, up to a constant
 */
@SuppressWarnings("ArrayRecordComponent")
record Effects(double[] coefficients, double loss) {
  private static final double[] LEVEL_RATES = {0.03, 0.15, 0.6};

  /** Enough to keep a season from passing for a driver; the pool models it in full afterwards. */
  private static final int HARMONICS = 3;

  /** The best fit of each target, which are the same series on different scales. */
  static List<Effects> fit(Series history, Design design, List<double[]> targets) {
    List<double[]> columns = new ArrayList<>(List.of(design.columns()));
    for (double period : Seasons.of(history)) {
      columns.addAll(
          List.of(
              Fourier.terms(period, Math.min(HARMONICS, (int) (period / 2)), history.length())));
    }
    int[] signs = Arrays.copyOf(design.signs(), columns.size());
    List<Effects> best =
        new ArrayList<>(
            Collections.nCopies(
                targets.size(), new Effects(new double[columns.size()], Double.MAX_VALUE)));
    for (double rate : LEVEL_RATES) {
      double[][] surprises =
          columns.stream().map(column -> surprises(history, column, rate)).toArray(double[][]::new);
      double[][] gram = NormalEquations.gram(surprises, history.length());
      for (int i = 0; i < targets.size(); i++) {
        Effects fit =
            regress(history, surprises, gram, signs, surprises(history, targets.get(i), rate));
        best.set(i, fit.loss < best.get(i).loss ? fit : best.get(i));
      }
    }
    return best;
  }

  /** Each known value less the smoothed level before it; zero where the target is unknown. */
  private static double[] surprises(Series history, double[] values, double rate) {
    double[] surprises = new double[history.length()];
    double level = values[0];
    for (int t = 1, seen = 1; t < surprises.length; t++) {
      if (history.isKnown(t)) {
        surprises[t] = values[t] - level;
        level += Math.max(rate, 1.0 / ++seen) * surprises[t];
      }
    }
    return surprises;
  }

  /** Fits twice: the second time each effect is shrunk by as much as noise could have made it. */
  private static Effects regress(
      Series history, double[][] columns, double[][] gram, int[] signs, double[] target) {
    double[] moments =
        Arrays.stream(columns)
            .mapToDouble(column -> Sums.dot(column, target, target.length))
            .toArray();
    double[] rough = solve(gram, moments, signs, i -> 1);
    double squares =
        Math.max(
            Double.MIN_NORMAL,
            Sums.dot(target, target, target.length) - Sums.dot(rough, moments, rough.length));
    double noise = squares / Math.max(1, history.knownCount() - 1 - columns.length);
    double[] shrunk =
        solve(gram, moments, signs, i -> 1e-3 + noise / (rough[i] * rough[i] + 1e-12 * noise));
    return new Effects(shrunk, history.knownCount() * StrictMath.log(squares) / 2);
  }

  private static double[] solve(
      double[][] gram, double[] moments, int[] signs, IntToDoubleFunction ridge) {
    double[] penalties = new double[gram.length];
    Arrays.setAll(penalties, ridge);
    return SignedRidge.solve(gram, moments, penalties, signs);
  }
}
