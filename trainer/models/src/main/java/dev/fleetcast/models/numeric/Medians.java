package dev.fleetcast.models.numeric;

import java.util.Arrays;

/** Medians of arrays. */
public final class Medians {
  private Medians() {}

  /** The median of one value or more, which it sorts. */
  public static double of(double[] values) {
    Arrays.sort(values);
    return values[(values.length - 1) / 2] / 2 + values[values.length / 2] / 2;
  }

  /**
   * The median of the values within reach of each. Near the ends the window stays full.
   *
   * @param stride how many neighbours share one median, which divides the cost
   */
  public static double[] running(double[] values, int stride, int reach) {
    double[] medians = new double[values.length];
    int width = Math.min(values.length, 2 * reach + 1);
    for (int t = 0; t < values.length; t += stride) {
      int from = Math.max(0, Math.min(values.length - width, t + stride / 2 - reach));
      Arrays.fill(
          medians,
          t,
          Math.min(values.length, t + stride),
          of(Arrays.copyOfRange(values, from, from + width)));
    }
    return medians;
  }
}
