package dev.fleetcast.models.learn;

import dev.fleetcast.models.Series;
import dev.fleetcast.models.learn.LagModel.Scaling;
import dev.fleetcast.models.numeric.Sums;

/**
 * Makes a series free of its units, so that series of any size look alike. The mean becomes 0.
 *
 * @param unit the history's {@link Series#scale()}, in which the other numbers are
 * @param width a change of this much from the mean is one unit, before any logarithm
 */
record Scale(double unit, double mean, double width, boolean log) {
  /** The logarithm is of the value plus at least this share of the mean. */
  private static final double LEAST_OFFSET = 0.02;

  static Scale of(Series history, Scaling scaling) {
    double[] values = history.scaledValues();
    double mean = Sums.mean(values, 0, values.length);
    double size = 0;
    double smallest = Double.POSITIVE_INFINITY;
    for (int t = 0; t < values.length; t++) {
      size += Math.abs(values[t]);
      if (values[t] > 0 && values[t] < smallest && history.isKnown(t)) {
        smallest = values[t];
      }
    }
    if (scaling == Scaling.LINEAR || history.minimum() < 0 || size == 0) {
      return new Scale(history.scale(), mean, size / values.length, false);
    }
    // For counts with zeros this is log(1 + y).
    double offset = Math.max(LEAST_OFFSET * mean, history.minimum() == 0 ? smallest : 0);
    return new Scale(history.scale(), mean, mean + offset, true);
  }

  /** Whether it can scale values that it was not made from. */
  boolean suits(Series longer) {
    return width > 0 && !(log && longer.minimum() < 0) && longer.scale() / unit < 1e9;
  }

  double[] apply(Series history) {
    double[] values = new double[history.length()];
    for (int t = 0; t < values.length && width > 0; t++) {
      double relative = (history.value(t) / unit - mean) / width;
      values[t] = log ? StrictMath.log1p(relative) : relative;
    }
    return values;
  }

  double restore(double value) {
    double restored = (mean + width * (log ? StrictMath.expm1(value) : value)) * unit;
    return Math.max(log ? 0 : -Double.MAX_VALUE, Math.min(Double.MAX_VALUE, restored));
  }
}
