package dev.fleetcast.models.transform;

import dev.fleetcast.models.Series;
import dev.fleetcast.models.numeric.Medians;
import dev.fleetcast.models.season.Stl;
import java.util.Arrays;
import java.util.stream.IntStream;

/** The values of a history that lie far from its level and season. */
public final class Outliers {
  /** A normal distribution's standard deviation over its median absolute deviation. */
  private static final double SIGMA_PER_MAD = 1.4826;

  private static final int LEAST_REACH = 5;

  /** Bounds the cost of a running median. */
  private static final int MOST_REACH = 24;

  /** A phase's median is robust from this many seasons on. */
  private static final int LEAST_SEASONS = 3;

  private final Series history;
  private final double[] usual;
  private final double limit;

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
    Stl.Parts parts =
        new Stl(history.length(), period, Stl.USUAL_WINDOW).robust(history.scaledValues());
    return IntStream.range(0, history.length())
        .mapToDouble(t -> (parts.trend()[t] + parts.seasonal()[t]) * history.scale())
        .toArray();
  }

  /** Whether a period's value is an outlier. */
  public boolean has(int index) {
    return history.isKnown(index) && Math.abs(history.value(index) - usual[index]) > limit;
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
