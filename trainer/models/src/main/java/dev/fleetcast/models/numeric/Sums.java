package dev.fleetcast.models.numeric;

/** Summaries of arrays, always summed in the same order. */
public final class Sums {
  private Sums() {}

  /** The mean of {@code values[from, to)}; exact when they are all equal. */
  public static double mean(double[] values, int from, int to) {
    double first = values[from];
    double sum = 0;
    for (int t = from; t < to; t++) {
      sum += values[t] - first;
    }
    return first + sum / (to - from);
  }

  /** The largest magnitude. */
  public static double largest(double[] values) {
    double largest = 0;
    for (double value : values) {
      if (Math.abs(value) > largest) {
        largest = Math.abs(value);
      }
    }
    return largest;
  }

  /** The sum of squared distances from a centre. */
  public static double squaresAbout(double[] values, double centre) {
    double sum = 0;
    for (double value : values) {
      sum += (value - centre) * (value - centre);
    }
    return sum;
  }
}
