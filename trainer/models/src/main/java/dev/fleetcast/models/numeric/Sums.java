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

  /** The sum of the first {@code length} products. */
  public static double dot(double[] first, double[] second, int length) {
    // Four running sums keep the adder busy.
    double a = 0;
    double b = 0;
    double c = 0;
    double d = 0;
    int t = 0;
    for (; t + 3 < length; t += 4) {
      a += first[t] * second[t];
      b += first[t + 1] * second[t + 1];
      c += first[t + 2] * second[t + 2];
      d += first[t + 3] * second[t + 3];
    }
    for (; t < length; t++) {
      a += first[t] * second[t];
    }
    return (a + b) + (c + d);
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
