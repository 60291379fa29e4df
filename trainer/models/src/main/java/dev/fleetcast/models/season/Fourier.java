package dev.fleetcast.models.season;

import java.util.Arrays;

/** A season as sines and cosines, for periods that are long or not whole. */
public final class Fourier {
  private Fourier() {}

  /**
   * The cosine and then the sine of each harmonic, from period 0 on. Harmonics past half the period
   * repeat earlier ones and are left out, as is the sine at exactly half, which is zero. A longer
   * call starts with the same bits.
   */
  public static double[][] terms(double period, int harmonics, int length) {
    return terms(period, harmonics, 0, length);
  }

  /** As {@link #terms(double, int, int)}, from another first period. */
  public static double[][] terms(double period, int harmonics, int first, int length) {
    int count = (int) Math.min(harmonics, period / 2);
    double[][] terms = new double[2 * count][length];
    for (int k = 1; k <= count; k++) {
      wave(k / period, first, terms[2 * k - 2], terms[2 * k - 1]);
    }
    return 2 * count == period ? Arrays.copyOf(terms, 2 * count - 1) : terms;
  }

  /**
   * Fills in one wave by rotation, whose error grows by about 1e-16 a step.
   *
   * @param frequency in turns a period
   */
  public static void wave(double frequency, int first, double[] cosines, double[] sines) {
    double stepCosine = StrictMath.cos(2 * Math.PI * frequency);
    double stepSine = StrictMath.sin(2 * Math.PI * frequency);
    double start = 2 * Math.PI * (frequency * first % 1);
    double cosine = StrictMath.cos(start);
    double sine = StrictMath.sin(start);
    for (int t = 0; t < cosines.length; t++) {
      cosines[t] = cosine;
      sines[t] = sine;
      double next = cosine * stepCosine - sine * stepSine;
      sine = sine * stepCosine + cosine * stepSine;
      cosine = next;
    }
  }
}
