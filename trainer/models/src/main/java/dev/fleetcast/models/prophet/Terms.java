package dev.fleetcast.models.prophet;

import dev.fleetcast.models.Series;
import dev.fleetcast.models.regression.Design;
import dev.fleetcast.models.season.Fourier;
import dev.fleetcast.models.season.Seasons;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * The model's columns: the level, the slope, the drivers, the seasons, and last the bends. Time
 * runs from 0 to 1 over the history, and values are in units of its largest magnitude.
 */
final class Terms {
  /** The standard deviation of the priors on the level and the first slope. */
  private static final double LINE_PRIOR_SCALE = 5;

  /** A cycle that a year holds more often than these is a week, or a day. */
  private static final double MOST_YEARS = 2;

  private static final double MOST_WEEKS = 100;

  private final Prophet settings;
  private final Series history;
  private final Design design;
  private final List<Season> seasons = new ArrayList<>();
  private final int[] changepoints;
  private final int lineCount;
  private final double unit;

  /** One season's period and number of harmonics. */
  record Season(double period, int harmonics) {}

  /** The curve over some periods, and its derivative by each coefficient. */
  @SuppressWarnings("ArrayRecordComponent")
  record Curve(double[] values, double[] trend, double[][] derivatives) {}

  Terms(Prophet settings, Series history) {
    this.settings = settings;
    this.history = history;
    design = new Design(history);
    List<Double> wanted = Seasons.wanted(history);
    for (double period : Seasons.of(history)) {
      int harmonics = harmonics(wanted.get(wanted.size() - 1) / period);
      seasons.add(new Season(period, (int) Math.min(harmonics, period / 2)));
    }
    boolean flat = settings.growth() == Prophet.Growth.FLAT;
    lineCount = flat ? 1 : 2;
    int[] known = IntStream.range(0, history.length()).filter(history::isKnown).toArray();
    int last = (int) (known.length * settings.changepointRange()) - 1;
    int count = flat ? 0 : Math.max(0, Math.min(settings.nChangepoints(), last));
    changepoints = new int[count];
    Arrays.setAll(changepoints, i -> known[(int) Math.rint((i + 1.0) * last / count)]);
    double largest = Math.max(-history.minimum(), history.maximum()) / history.scale();
    unit = largest > 0 ? largest : 1;
  }

  Series history() {
    return history;
  }

  Design design() {
    return design;
  }

  List<Season> seasons() {
    return seasons;
  }

  /** The periods at which the trend may bend. The array is shared. */
  int[] changepoints() {
    return changepoints;
  }

  /** The number of columns before the drivers'. */
  int lineCount() {
    return lineCount;
  }

  /** The model's unit, in the history's scaled units. */
  double unit() {
    return unit;
  }

  /** The scaled value that the curve is measured from, which keeps a constant exact. */
  double origin() {
    return history.value(0) / history.scale();
  }

  boolean multiplies() {
    return settings.seasonalityMode() == Prophet.Mode.MULTIPLICATIVE;
  }

  /** The columns over {@code count} periods from {@code first}. */
  double[][] columns(Design drivers, int first, int count) {
    List<double[]> columns = new ArrayList<>();
    double[] ones = new double[count];
    Arrays.fill(ones, 1);
    columns.add(ones);
    if (lineCount > 1) {
      columns.add(ramp(0, first, count));
    }
    for (double[] column : drivers.columns()) {
      Objects.checkFromIndexSize(first, count, column.length);
      columns.add(Arrays.copyOfRange(column, first, first + count));
    }
    for (Season season : seasons) {
      Collections.addAll(columns, Fourier.terms(season.period(), season.harmonics(), first, count));
    }
    for (int changepoint : changepoints) {
      columns.add(ramp(changepoint, first, count));
    }
    return columns.toArray(double[][]::new);
  }

  /** One over the prior variance of each coefficient that comes before the bends. */
  double[] precisions(int columnCount) {
    double[] precisions = new double[columnCount - changepoints.length];
    int firstSeason = lineCount + design.columns().length;
    for (int i = 0; i < precisions.length; i++) {
      double effects =
          i < firstSeason ? settings.holidaysPriorScale() : settings.seasonalityPriorScale();
      double scale = i < lineCount ? LINE_PRIOR_SCALE : effects;
      precisions[i] = 1 / (scale * scale);
    }
    return precisions;
  }

  /** The curve's values are measured from the {@link #origin}; its trend is not. */
  Curve curve(double[][] columns, double[] coefficients) {
    int count = columns[0].length;
    double[] values = new double[count];
    double[] effects = new double[count];
    for (int i = 0; i < columns.length; i++) {
      double[] sum = isTrend(i, columns.length) ? values : effects;
      double[] column = columns[i];
      double coefficient = coefficients[i];
      for (int t = 0; t < count && coefficient != 0; t++) {
        sum[t] += coefficient * column[t];
      }
    }
    double[] trend = new double[count];
    double origin = origin() / unit;
    for (int t = 0; t < count; t++) {
      trend[t] = origin + values[t];
      values[t] += multiplies() ? trend[t] * effects[t] : effects[t];
    }
    if (!multiplies()) {
      return new Curve(values, trend, columns);
    }
    double[][] derivatives = new double[columns.length][count];
    for (int i = 0; i < columns.length; i++) {
      boolean ofTrend = isTrend(i, columns.length);
      for (int t = 0; t < count; t++) {
        derivatives[i][t] = columns[i][t] * (ofTrend ? 1 + effects[t] : trend[t]);
      }
    }
    return new Curve(values, trend, derivatives);
  }

  private boolean isTrend(int column, int columnCount) {
    return column < lineCount || column >= columnCount - changepoints.length;
  }

  private double[] ramp(int start, int first, int count) {
    double[] ramp = new double[count];
    double step = 1.0 / (history.length() - 1);
    for (int t = Math.max(0, start - first); t < count; t++) {
      ramp[t] = (first + t - start) * step;
    }
    return ramp;
  }

  /** The longest season is the year, unless it is the user's own. */
  private int harmonics(double timesInLongest) {
    if (timesInLongest < MOST_YEARS) {
      return settings.yearlySeasonality();
    }
    return timesInLongest < MOST_WEEKS ? settings.weeklySeasonality() : settings.dailySeasonality();
  }
}
