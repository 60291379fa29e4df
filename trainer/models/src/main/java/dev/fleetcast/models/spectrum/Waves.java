package dev.fleetcast.models.spectrum;

import dev.fleetcast.models.numeric.NormalEquations;
import dev.fleetcast.models.numeric.Sums;
import dev.fleetcast.models.season.Fourier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A polynomial and the strongest waves of one window of a series, fitted together. */
final class Waves {
  /** A wave with less than this share of the window's power is rounding. */
  private static final double RESOLUTION = 1e-18;

  private final int start;
  private final int length;
  private final int degree;
  private final double origin;
  private final List<Integer> turns = new ArrayList<>();
  private final double[] coefficients;

  /** Fits {@code values[start, end)}. */
  Waves(Fft settings, double[] values, int start, int end) {
    this.start = start;
    length = end - start;
    degree = Math.min(settings.trendPolyDegree(), length - 1);
    origin = values[start];
    double[] window = new double[length];
    Arrays.setAll(window, t -> values[start + t] - origin);
    double[][] polynomial = columns(start, length);
    double[] rest = combine(polynomial, NormalEquations.regress(polynomial, window, 0));
    Arrays.setAll(rest, t -> window[t] - rest[t]);
    double[] power = Periodogram.of(rest);
    power[0] = RESOLUTION * length * Sums.squaresAbout(window, 0);
    // At least a third of the points are left to the noise, so that they still pin the trend.
    int count = Math.min(settings.nrFreqsToKeep(), (length - degree - 1) / 3);
    for (int kept = 0; kept < count; kept++) {
      int strongest = 0;
      for (int k = 1; k < power.length; k++) {
        strongest = power[k] > power[strongest] ? k : strongest;
      }
      if (strongest > 0) {
        turns.add(strongest);
        power[strongest] = 0;
      }
    }
    coefficients = NormalEquations.regress(columns(start, length), window, 0);
  }

  /** The curve over {@code count} periods from {@code first}, counted as the values were. */
  double[] over(int first, int count) {
    double[] curve = combine(columns(first, count), coefficients);
    Arrays.setAll(curve, t -> origin + curve[t]);
    return curve;
  }

  /** The waves' lengths, strongest first. */
  List<Double> periods() {
    return turns.stream().map(count -> (double) length / count).toList();
  }

  Map<String, Object> state() {
    Map<String, Object> state = new LinkedHashMap<>();
    state.put("window_start", start);
    state.put("window_length", length);
    state.put("origin", origin);
    state.put("degree", degree);
    state.put("periods", periods());
    state.put("coefficients", Arrays.stream(coefficients).boxed().toList());
    return state;
  }

  /** Powers of a time that runs from -1 to 1 over the window, then the waves found so far. */
  private double[][] columns(int first, int count) {
    List<double[]> columns = new ArrayList<>();
    double[] power = new double[count];
    Arrays.fill(power, 1);
    for (int k = 0; k <= degree; k++) {
      columns.add(power.clone());
      for (int t = 0; t < count; t++) {
        power[t] *= 2.0 * (first - start + t) / length - 1;
      }
    }
    for (int turn : turns) {
      Collections.addAll(columns, Fourier.terms((double) length / turn, 1, first - start, count));
    }
    return columns.toArray(double[][]::new);
  }

  private static double[] combine(double[][] columns, double[] weights) {
    double[] sum = new double[columns[0].length];
    for (int i = 0; i < columns.length; i++) {
      for (int t = 0; t < sum.length; t++) {
        sum[t] += weights[i] * columns[i][t];
      }
    }
    return sum;
  }
}
