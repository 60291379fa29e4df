package dev.fleetcast.models.statespace;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Picks the harmonics of long seasons that stand out from the frequencies beside them. */
final class Harmonics {
  private static final int HIGHEST = 48;
  private static final int MOST_A_SEASON = 24;

  /** Frequencies on each side of a harmonic that measure its noise. */
  private static final int NEIGHBOURS = 4;

  private Harmonics() {}

  private record Peak(double frequency, double prominence) {}

  /** Their frequencies, in turns a period. */
  static List<Double> of(double[] values, SeasonPlan seasons) {
    List<Double> chosen = new ArrayList<>();
    List<Double> shorter = new ArrayList<>(List.of((double) seasons.inState()));
    for (double period : seasons.inWaves()) {
      peaks(values, period).stream()
          .filter(peak -> isNew(peak.frequency(), shorter, values.length))
          .sorted(Comparator.comparingDouble(Peak::prominence).reversed())
          .limit(MOST_A_SEASON)
          .forEach(peak -> chosen.add(peak.frequency()));
      shorter.add(period);
    }
    return chosen;
  }

  /** Whether the history can tell a frequency from every harmonic of the shorter seasons. */
  private static boolean isNew(double frequency, List<Double> shorter, int length) {
    for (double period : shorter) {
      if (Math.abs(frequency - Math.rint(frequency * period) / period) * length < 1) {
        return false;
      }
    }
    return true;
  }

  private static List<Peak> peaks(double[] values, double period) {
    // Over a whole number of seasons, no harmonic leaks into the frequencies between.
    int seasons = (int) ((values.length + 0.5) / period);
    if (seasons < 2) {
      return List.of();
    }
    int length = (int) Math.min(values.length, Math.round(seasons * period));
    int highest = (int) Math.min(HIGHEST, period / 2);
    int[] bins =
        IntStream.rangeClosed(1, Math.min(length / 2, (highest + NEIGHBOURS) * seasons))
            .filter(bin -> (bin + NEIGHBOURS) % seasons <= 2 * NEIGHBOURS)
            .toArray();
    double[] power = power(values, length, bins);
    List<Peak> peaks = new ArrayList<>();
    for (int harmonic = 1; harmonic <= highest; harmonic++) {
      int place = Arrays.binarySearch(bins, harmonic * seasons);
      // Most harmonics of most seasons are noise, so higher ones must stand out further.
      double needed = 3 + 1.5 * StrictMath.log(harmonic);
      double prominence =
          place < 0 ? 0 : power[place] / noise(power, bins, place, seasons) / needed;
      if (prominence > 1) {
        peaks.add(new Peak(harmonic / period, prominence));
      }
    }
    return peaks;
  }

  private static double noise(double[] power, int[] bins, int place, int seasons) {
    double sum = 0;
    int count = 0;
    for (int side = -1; side <= 1; side += 2) {
      int wanted = count + NEIGHBOURS;
      for (int i = place + side; i >= 0 && i < bins.length && count < wanted; i += side) {
        if (bins[i] % seasons != 0) {
          sum += power[i];
          count++;
        }
      }
    }
    return sum / count + Solution.LEAST_VARIANCE;
  }

  /**
   * The periodogram of the last values' changes, by Goertzel's recursion. Changes have no trend,
   * and a flatter spectrum than the values.
   */
  private static double[] power(double[] values, int length, int[] bins) {
    double[] rotation = new double[bins.length];
    Arrays.setAll(rotation, i -> 2 * StrictMath.cos(2 * Math.PI * bins[i] / length));
    double[] last = new double[bins.length];
    double[] before = new double[bins.length];
    for (int t = values.length - length; t < values.length; t++) {
      double change = values[t] - values[Math.max(0, t - 1)];
      for (int i = 0; i < bins.length; i++) {
        before[i] = change + rotation[i] * last[i] - before[i];
      }
      double[] next = before;
      before = last;
      last = next;
    }
    double[] power = new double[bins.length];
    for (int i = 0; i < bins.length; i++) {
      power[i] = last[i] * last[i] + before[i] * (before[i] - rotation[i] * last[i]);
    }
    return power;
  }
}
