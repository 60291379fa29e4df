package dev.fleetcast.models.season;

import org.jspecify.annotations.Nullable;

/**
 * Local regression over evenly spaced values of one length. Its weights depend on the length alone,
 * so they are worked out once, and all points away from the ends share one row of them.
 */
final class Loess {
  /** A neighbourhood narrower than this share of the series gets no slope, as in Cleveland's. */
  private static final double LEAST_SPREAD = 0.001;

  private final int length;
  private final int window;
  private final int span;
  private final boolean sloped;
  private final int jump;

  /** By a point's place in its neighbourhood, from one before it to one after it. */
  private final Row[] rows;

  private final double[] scratch;

  /** The tricube weights of a point's neighbours, and what the regression makes of them. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Row(double[] nearness, double[] weights) {}

  /**
   * Fits at every tenth of a window, and draws lines between.
   *
   * @param window an odd number of neighbours, which may exceed the length
   * @param sloped whether it fits lines, not levels
   */
  Loess(int length, int window, boolean sloped) {
    this.length = length;
    this.window = window;
    this.sloped = sloped;
    span = Math.min(window, length);
    jump = Math.max(1, Math.min((window - 1) / 10 + 1, length - 1));
    rows = new Row[span + 2];
    scratch = new double[span];
  }

  /**
   * Smooths the values into {@code out}, from {@code offset} on.
   *
   * @param trust each value's weight; null if they are equal
   */
  void smooth(double[] values, double @Nullable [] trust, double[] out, int offset) {
    double before = at(0, values, trust, values[0]);
    out[offset] = before;
    for (int from = 0; from < length - 1; from += jump) {
      int to = Math.min(from + jump, length - 1);
      double after = at(to, values, trust, values[to]);
      if (to > from + 1) {
        double slope = (after - before) / (to - from);
        for (int t = from + 1; t < to; t++) {
          out[offset + t] = before + slope * (t - from);
        }
      }
      out[offset + to] = after;
      before = after;
    }
  }

  /**
   * The fit at a position from -1 to the length, or {@code otherwise} if nothing near is trusted.
   */
  double at(int position, double[] values, double @Nullable [] trust, double otherwise) {
    int left = leftOf(position);
    Row row = row(position - left);
    double[] weights = row.weights;
    if (trust != null) {
      weights = scratch;
      for (int j = 0; j < span; j++) {
        weights[j] = row.nearness[j] * trust[left + j];
      }
      if (!regress(weights, position - left)) {
        return otherwise;
      }
    }
    double even = 0;
    double odd = 0;
    int j = 0;
    for (; j + 1 < weights.length; j += 2) {
      even += weights[j] * values[left + j];
      odd += weights[j + 1] * values[left + j + 1];
    }
    return even + odd + (j < weights.length ? weights[j] * values[left + j] : 0);
  }

  /** The share that a value has in the fit at its own position. */
  double leverage(int position) {
    int place = position - leftOf(position);
    return row(place).weights[place];
  }

  private int leftOf(int position) {
    return Math.max(0, Math.min(position - window / 2, length - span));
  }

  private Row row(int place) {
    Row row = rows[place + 1];
    return row != null ? row : makeRow(place);
  }

  private Row makeRow(int place) {
    int reach = Math.max(place, span - 1 - place) + (window - span) / 2;
    double inverse = 1.0 / reach;
    double[] nearness = new double[span];
    for (int j = 0; j < span; j++) {
      double distance = Math.abs(j - place) * inverse;
      double rest = 1 - distance * distance * distance;
      nearness[j] = rest * rest * rest;
    }
    double[] weights = nearness.clone();
    regress(weights, place);
    rows[place + 1] = new Row(nearness, weights);
    return rows[place + 1];
  }

  /** Turns the neighbours' weights into their shares of the fit; false if they are all zero. */
  private boolean regress(double[] weights, int place) {
    double total = 0;
    double moment = 0;
    double squares = 0;
    double offset = -place;
    for (double weight : weights) {
      total += weight;
      moment += weight * offset;
      squares += weight * offset * offset;
      offset++;
    }
    if (!(total > 0)) {
      return false;
    }
    double inverse = 1 / total;
    double centre = moment * inverse;
    double variance = squares * inverse - centre * centre;
    double least = LEAST_SPREAD * (length - 1);
    double tilt = sloped && variance > least * least ? -centre / variance : 0;
    offset = -place - centre;
    for (int j = 0; j < weights.length; j++) {
      weights[j] *= inverse * (1 + tilt * offset++);
    }
    return true;
  }
}
