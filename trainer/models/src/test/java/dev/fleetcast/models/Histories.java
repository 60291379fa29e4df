package dev.fleetcast.models;

import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** Synthetic series for tests. */
public final class Histories {
  private static final double[] MONTHS = {-4, -6, -1, 2, 5, 9, 7, 3, -2, -5, -8, 0};

  private Histories() {}

  public static double[] of(int length, IntToDoubleFunction value) {
    return IntStream.range(0, length).mapToDouble(value).toArray();
  }

  /** An irregular yearly pattern that sums to zero. */
  public static double month(int t) {
    return MONTHS[t % 12];
  }

  /** Positive and monthly, with a trend, a season that grows with it, and 2% noise. */
  public static double[] sales(int length, long seed) {
    Random random = new Random(seed);
    return of(length, t -> expectedSales(t) * (1 + 0.02 * random.nextGaussian()));
  }

  public static double expectedSales(int t) {
    return (100 + 2.0 * t) * (1 + month(t) / 30);
  }
}
