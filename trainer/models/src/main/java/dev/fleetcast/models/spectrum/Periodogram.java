package dev.fleetcast.models.spectrum;

import dev.fleetcast.models.season.Fourier;

/**
 * The power of each wave that fits a whole number of times into a series of any length, by
 * Bluestein's chirp over radix-2 transforms. Libraries take their roots from {@code Math}, whose
 * bits differ between JVMs.
 */
final class Periodogram {
  private Periodogram() {}

  /** Element k is the squared magnitude of the wave with k turns, up to half the length. */
  static double[] of(double[] values) {
    int length = values.length;
    Complexes roots = Complexes.turning(0.5 / length, 2 * length);
    int size = Integer.highestOneBit(length + length / 2) * 2;
    Complexes signal = new Complexes(size);
    Complexes chirp = new Complexes(size);
    for (int t = 0; t < length; t++) {
      int root = (int) ((long) t * t % (2L * length));
      signal.set(t, values[t] * roots.real[root], -values[t] * roots.imaginary[root]);
      chirp.set((size - t) % size, roots.real[root], roots.imaginary[root]);
      if (t <= length / 2) {
        chirp.set(t, roots.real[root], roots.imaginary[root]);
      }
    }
    Complexes twiddles = Complexes.turning(-1.0 / size, size / 2);
    signal.transform(twiddles);
    chirp.transform(twiddles);
    // Transforming the product's conjugate inverts it, apart from a scale and the phases.
    for (int k = 0; k < size; k++) {
      signal.set(
          k,
          (signal.real[k] * chirp.real[k] - signal.imaginary[k] * chirp.imaginary[k]) / size,
          -(signal.real[k] * chirp.imaginary[k] + signal.imaginary[k] * chirp.real[k]) / size);
    }
    signal.transform(twiddles);
    double[] power = new double[length / 2 + 1];
    for (int k = 0; k < power.length; k++) {
      power[k] = signal.real[k] * signal.real[k] + signal.imaginary[k] * signal.imaginary[k];
    }
    return power;
  }

  private static final class Complexes {
    final double[] real;
    final double[] imaginary;

    Complexes(int size) {
      real = new double[size];
      imaginary = new double[size];
    }

    static Complexes turning(double frequency, int count) {
      Complexes points = new Complexes(count);
      Fourier.wave(frequency, 0, points.real, points.imaginary);
      return points;
    }

    void set(int index, double realPart, double imaginaryPart) {
      real[index] = realPart;
      imaginary[index] = imaginaryPart;
    }

    /** In place, for a size that is a power of two. */
    void transform(Complexes twiddles) {
      int size = real.length;
      int shift = Integer.numberOfLeadingZeros(size) + 1;
      for (int i = 0; i < size; i++) {
        int j = Integer.reverse(i) >>> shift;
        if (i < j) {
          double x = real[i];
          double y = imaginary[i];
          set(i, real[j], imaginary[j]);
          set(j, x, y);
        }
      }
      for (int half = 1; half < size; half *= 2) {
        int stride = size / (2 * half);
        for (int start = 0; start < size; start += 2 * half) {
          for (int i = start, k = 0; i < start + half; i++, k += stride) {
            int j = i + half;
            double x = real[j] * twiddles.real[k] - imaginary[j] * twiddles.imaginary[k];
            double y = real[j] * twiddles.imaginary[k] + imaginary[j] * twiddles.real[k];
            set(j, real[i] - x, imaginary[i] - y);
            set(i, real[i] + x, imaginary[i] + y);
          }
        }
      }
    }
  }
}
