package dev.fleetcast.models.season;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A history's seasons, by STL on each period in turn (Bandara, Hyndman and Bergmeir, 2021), with
 * the noise that each has soaked up taken out again. Past the history each repeats its last cycle.
 */
public final class SeasonalParts {
  /** A longer season has fewer cycles, and is given a wider window: 11, 15, 19 and so on. */
  private static final int WINDOW_STEP = 4;

  private static final int ROUNDS = 2;
  private static final int UNSEASONED_WINDOW = 7;

  private final List<Integer> periods;
  private final double[] adjusted;
  private final List<double[]> lastCycles = new ArrayList<>();
  private double[] trend;
  private double unseenVariance;

  /**
   * Decomposes finite values.
   *
   * @param periods shortest first, each held twice or more; there may be none
   */
  public SeasonalParts(double[] values, List<Integer> periods) {
    this(values, periods, false);
  }

  /** As the constructor, but outliers stay out of the seasons and the trend. It is much slower. */
  public static SeasonalParts robust(double[] values, List<Integer> periods) {
    return new SeasonalParts(values, periods, true);
  }

  private SeasonalParts(double[] values, List<Integer> periods, boolean robust) {
    this.periods = periods;
    int length = values.length;
    adjusted = new double[length];
    trend = new double[length];
    // A constant then has seasons of exactly zero.
    for (int t = 0; t < length; t++) {
      adjusted[t] = values[t] - values[0];
    }
    Stl[] stls = new Stl[periods.size()];
    Arrays.setAll(stls, i -> new Stl(length, periods.get(i), Stl.USUAL_WINDOW + WINDOW_STEP * i));
    double[][] seasons = new double[stls.length][length];
    int rounds = Math.min(ROUNDS, stls.length);
    for (int round = 1; round <= rounds; round++) {
      for (int i = 0; i < stls.length; i++) {
        add(seasons[i], 1);
        Stl.Parts parts = robust ? stls[i].robust(adjusted) : stls[i].plain(adjusted);
        double[] noise = parts.remainder(adjusted);
        if (robust) {
          double limit = Stl.outlying(noise);
          Arrays.setAll(noise, t -> Math.max(-limit, Math.min(limit, noise[t])));
        }
        trend = parts.trend();
        Denoised season = Denoised.of(parts.seasonal(), noise, stls[i].leverages(), periods.get(i));
        seasons[i] = season.values();
        add(seasons[i], -1);
        if (round == rounds) {
          lastCycles.add(Arrays.copyOfRange(seasons[i], length - periods.get(i), length));
          unseenVariance += season.unseenVariance();
        }
      }
    }
    for (int t = 0; t < length; t++) {
      adjusted[t] += values[0];
      trend[t] += values[0];
    }
  }

  /** The seasons' lengths. */
  public List<Integer> periods() {
    return periods;
  }

  /** The shortest season's length, if there is one. */
  public int shortestOr(int otherwise) {
    return periods.isEmpty() ? otherwise : periods.get(0);
  }

  /** The values less their seasons. The array is shared: do not change it. */
  public double[] adjusted() {
    return adjusted;
  }

  /** A fresh copy of the adjusted values' slow part. With no season it needs three values. */
  public double[] trend() {
    double[] slow = trend.clone();
    if (periods.isEmpty()) {
      double[] rest = new double[slow.length];
      Arrays.setAll(rest, t -> adjusted[t] - trend[t]);
      new Loess(slow.length, UNSEASONED_WINDOW, true).smooth(rest, null, slow, 0);
      Arrays.setAll(slow, t -> slow[t] + trend[t]);
    }
    return slow;
  }

  /** The seasons' sum at a step after the history, counted from 0. */
  public double ahead(int step) {
    double sum = 0;
    for (double[] cycle : lastCycles) {
      sum += cycle[step % cycle.length];
    }
    return sum;
  }

  /** What a forecast's errors will have in variance beyond the adjusted values' own noise. */
  public double unseenVariance() {
    return unseenVariance;
  }

  /** Each season's coming cycle, for a model's state. */
  public List<List<Double>> cycles() {
    return lastCycles.stream().map(cycle -> Arrays.stream(cycle).boxed().toList()).toList();
  }

  private void add(double[] season, double sign) {
    for (int t = 0; t < adjusted.length; t++) {
      adjusted[t] += sign * season[t];
    }
  }
}
