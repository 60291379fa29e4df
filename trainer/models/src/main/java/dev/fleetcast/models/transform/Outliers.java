package dev.fleetcast.models.transform;

import dev.fleetcast.models.Series;
import dev.fleetcast.models.numeric.Medians;
import dev.fleetcast.models.numeric.NormalEquations;
import dev.fleetcast.models.regression.Design;
import dev.fleetcast.models.season.Stl;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The values of a history that lie far from its level and season, for no reason that its drivers
 * give.
 */
public final class Outliers {
  /** A normal distribution's standard deviation over its median absolute deviation. */
  private static final double SIGMA_PER_MAD = 1.4826;

  private static final double GROSS_SIGMAS = 20;

  /** So many far values on one side, at a history's end, are its new level. */
  private static final int LASTING = 3;

  private static final int LEAST_REACH = 5;

  /** Bounds the cost of a running median. */
  private static final int MOST_REACH = 24;

  /** A phase's median is robust from this many seasons on. */
  private static final int LEAST_SEASONS = 3;

  /** Each round of reweighting divides a wild value's pull on the drivers' effects. */
  private static final int ROUNDS = 10;

  private final Series history;
  private final double[] usual;
  private final double limit;

  /** Each period's distance from the usual, less what the drivers explain of it. */
  private final double[] unexplained;

  /** Where a change of level that lasts to the history's end starts, or its length. */
  private final int newLevel;

  /**
   * Measures each known value from what is usual in its period.
   *
   * @param sigmas how many robust standard deviations make an outlier
   */
  public Outliers(Series history, double[] usual, double sigmas) {
    this.history = history;
    this.usual = usual;
    // A median often is the value itself, and those zeros say nothing of the noise.
    double[] distances =
        IntStream.range(0, usual.length)
            .filter(history::isKnown)
            .mapToDouble(t -> Math.abs(history.value(t) - usual[t]))
            .filter(distance -> distance > 0)
            .toArray();
    limit = distances.length == 0 ? 0 : sigmas * SIGMA_PER_MAD * Medians.of(distances);
    unexplained = unexplained(new Design(history).columns());
    newLevel = newLevel();
  }

  private int newLevel() {
    int last = usual.length - 1;
    double side = Math.signum(history.value(last) - usual[last]);
    int start = usual.length;
    int count = 0;
    while (start > 0
        && (!history.isKnown(start - 1)
            || side * (history.value(start - 1) - usual[start - 1]) > limit)) {
      count += history.isKnown(--start) ? 1 : 0;
    }
    return count >= LASTING ? start : usual.length;
  }

  /** By Huber's regression, so that the outliers themselves do not set the effects. */
  private double[] unexplained(double[][] drivers) {
    int length = usual.length;
    double[] distances = new double[length];
    Arrays.setAll(distances, t -> history.value(t) - usual[t]);
    double[] left = distances.clone();
    double[] weights = new double[length];
    for (int round = 0; drivers.length > 0 && limit > 0 && round < ROUNDS; round++) {
      boolean plain = round == 0;
      Arrays.setAll(
          weights,
          t ->
              !history.isKnown(t)
                  ? 0
                  : plain ? 1 : Math.sqrt(limit / Math.max(limit, Math.abs(left[t]))));
      double[][] columns = new double[drivers.length + 1][];
      Arrays.setAll(columns, i -> i < drivers.length ? times(weights, drivers[i]) : weights);
      double[] effects = NormalEquations.regress(columns, times(weights, distances), 0);
      for (int t = 0; t < length; t++) {
        left[t] = distances[t] - effects[drivers.length];
        for (int i = 0; i < drivers.length; i++) {
          left[t] -= effects[i] * drivers[i][t];
        }
      }
    }
    return left;
  }

  private static double[] times(double[] weights, double[] values) {
    return IntStream.range(0, weights.length).mapToDouble(t -> weights[t] * values[t]).toArray();
  }

  /** A running median, plus each phase's median distance from it. */
  public static double[] levelAndSeason(Series history) {
    int length = history.length();
    int period = length / LEAST_SEASONS >= history.seasonLength() ? history.seasonLength() : 1;
    double[] values = IntStream.range(0, length).mapToDouble(history::value).toArray();
    double[] rough = Medians.running(values, period, Math.max(LEAST_REACH, period / 2));
    double[] pattern = new double[period];
    Arrays.setAll(
        pattern,
        phase ->
            Medians.of(
                IntStream.iterate(phase, t -> t < length, t -> t + period)
                    .mapToDouble(t -> values[t] - rough[t])
                    .toArray()));
    Arrays.setAll(values, t -> values[t] - pattern[t % period]);
    double[] level =
        Medians.running(values, 1, Math.min(MOST_REACH, Math.max(LEAST_REACH, period / 2)));
    Arrays.setAll(level, t -> level[t] + pattern[t % period]);
    return level;
  }

  /**
   * The trend and season of a robust STL, or the same as {@link #levelAndSeason} with no season.
   */
  public static double[] trendAndSeason(Series history) {
    int period = history.seasonLength();
    if (period < 2 || history.length() / LEAST_SEASONS < period) {
      return levelAndSeason(history);
    }
    // STL's first pass trusts every value, and its later ones never recover from a huge one.
    Outliers gross = new Outliers(history, levelAndSeason(history), GROSS_SIGMAS);
    double[] values = new double[history.length()];
    Arrays.setAll(
        values, t -> (gross.has(t) ? gross.usual(t) : history.value(t)) / history.scale());
    Stl.Parts parts = new Stl(history.length(), period, Stl.USUAL_WINDOW).robust(values);
    return IntStream.range(0, history.length())
        .mapToDouble(t -> (parts.trend()[t] + parts.seasonal()[t]) * history.scale())
        .toArray();
  }

  /**
   * Whether a period's value is an outlier. It is none if the drivers explain a quarter of its
   * distance.
   */
  public boolean has(int index) {
    double distance = Math.abs(history.value(index) - usual[index]);
    return history.isKnown(index)
        && index < newLevel
        && distance > limit
        && Math.abs(unexplained[index]) > Math.max(limit, 0.75 * distance);
  }

  /** What is usual in a period, within the history's range. */
  public double usual(int index) {
    return withinRange(usual[index]);
  }

  /** The nearest value to a period's that would not be an outlier. */
  public double clipped(int index) {
    return withinRange(usual[index] + Math.copySign(limit, history.value(index) - usual[index]));
  }

  private double withinRange(double value) {
    return Math.max(history.minimum(), Math.min(history.maximum(), value));
  }
}
