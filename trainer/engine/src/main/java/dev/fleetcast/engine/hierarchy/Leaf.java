package dev.fleetcast.engine.hierarchy;

import dev.fleetcast.engine.grid.Gridded;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * What one series adds to its aggregates. Periods count from the panel's end, which is 0.
 *
 * @param values from {@code start} to its last value if it has ended, else to the panel's end
 * @param estimated the positions in {@code values} that were unknown
 * @param covariates see {@link dev.fleetcast.engine.grid.Covariates#columns}
 * @param late whether its last values are estimates
 */
@SuppressWarnings("ArrayRecordComponent")
record Leaf(
    int start,
    double[] values,
    int[] estimated,
    double[][] covariates,
    boolean active,
    boolean late) {

  /** For a series that has no usable value. */
  static final Leaf EMPTY = new Leaf(1, new double[0], new int[0], new double[0][], false, false);

  /**
   * One unknown value must not hide a whole sum, so it is taken from a season before, or else a
   * period before. Nothing later is used, since that may lie beyond a fold's cutoff.
   */
  static Leaf of(Gridded.Ready series, int start, boolean active, int season, int horizon) {
    double[] known = series.values();
    double[] values = new double[active ? 1 - start : known.length];
    IntStream.Builder estimated = IntStream.builder();
    for (int t = 0; t < values.length; t++) {
      if (t < known.length && !Double.isNaN(known[t])) {
        values[t] = known[t];
      } else {
        values[t] = values[t - (t < season ? 1 : season)];
        estimated.add(t);
      }
    }
    return new Leaf(
        start,
        values,
        estimated.build().toArray(),
        series.covariates().columns(values.length + (active ? horizon : 0)),
        active,
        values.length > known.length);
  }

  /** The period after its last. */
  int end() {
    return start + values.length;
  }

  /** Its mean size in the periods up to a cutoff, or 0 if it was not there at the cutoff. */
  double sizeAt(int cutoff, int periods) {
    if (cutoff < start || cutoff >= end()) {
      return 0;
    }
    int to = cutoff + 1 - start;
    int from = Math.max(0, to - periods);
    double sum = 0;
    for (int t = from; t < to; t++) {
      sum += Math.abs(values[t]);
    }
    return sum / (to - from);
  }

  /**
   * At each cutoff, its mean share of a parent in the periods where that was not zero: 0 if there
   * were none, and NaN if it had not begun.
   */
  double[] sharesOf(NodeSum parent, int[] cutoffs) {
    double[] shares = new double[cutoffs.length];
    Arrays.fill(shares, Double.NaN);
    double sum = 0;
    int count = 0;
    int t = 0;
    for (int w = 0; w < cutoffs.length; w++) {
      for (; t < values.length && start + t <= cutoffs[w]; t++) {
        double share = values[t] / parent.valueAt(start + t);
        sum += Double.isFinite(share) ? share : 0;
        count += Double.isFinite(share) ? 1 : 0;
      }
      if (t > 0) {
        shares[w] = sum / Math.max(1, count);
      }
    }
    return shares;
  }
}
