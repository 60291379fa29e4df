package dev.fleetcast.models.statespace;

import dev.fleetcast.models.CannotFitException;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.regression.Design;
import dev.fleetcast.models.season.Fourier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The recent part of a history, measured from its last value in units of its range, with its
 * regressors: first the drivers, then the waves of its long seasons.
 */
public final class Sample {
  /** Older values would cost time and barely move the estimates. */
  private static final int MOST_PERIODS = 3000;

  /** Unless a long season needs more. */
  private static final int FEWEST_SEASONS = 3;

  private final Series history;
  private final Design design;
  private final int first;
  private final double scale;
  private final double centre;
  private final double unit;
  private final double[] values;
  private final List<Double> frequencies;
  private final List<double[]> regressors;

  /** Samples a history, and picks the waves of its long seasons. */
  public Sample(Series history, SeasonPlan seasons) {
    this.history = history;
    design = new Design(history);
    long most = Math.max(MOST_PERIODS, (long) FEWEST_SEASONS * history.seasonLength());
    first = firstOf(history, most);
    scale = history.scale();
    centre = history.value(history.length() - 1) / scale;
    double range = history.maximum() / scale - history.minimum() / scale;
    unit = range > 0 ? range : 1;
    values = measure();
    frequencies = seasons.inWaves().isEmpty() ? List.of() : Harmonics.of(values, seasons);
    regressors = regressors(0, values.length);
  }

  /** A longer history, with the first period, units and regressors of a sample of its start. */
  Sample(Sample frozen, Series longer) {
    history = longer;
    design = frozen.design.over(longer);
    first = frozen.first;
    scale = frozen.scale;
    centre = frozen.centre;
    unit = frozen.unit;
    values = measure();
    frequencies = frozen.frequencies;
    regressors = regressors(0, values.length);
  }

  /** The values, bridged where unknown. Callers must not change them. */
  public double[] values() {
    return values;
  }

  /** The number of periods. */
  public int length() {
    return values.length;
  }

  /** The number of known values from a period on. */
  public int knownFrom(int start) {
    if (history.knownCount() == history.length()) {
      return values.length - start;
    }
    int count = 0;
    for (int t = start; t < values.length; t++) {
      count += isKnown(t) ? 1 : 0;
    }
    return count;
  }

  /** The number of driver columns and waves. */
  public int regressorCount() {
    return regressors.size();
  }

  /** Throws unless there are enough known values for a model and one more for each regressor. */
  public void require(int points, String model) {
    int needed = points + regressors.size();
    if (history.knownCount() < needed) {
      String purpose = regressors.isEmpty() ? "" : " with " + regressors.size() + " regressors";
      throw new CannotFitException(
          "needs "
              + needed
              + " points for "
              + model
              + purpose
              + ", but has "
              + history.knownCount());
    }
  }

  boolean isKnown(int t) {
    return history.isKnown(first + t);
  }

  Design design() {
    return design;
  }

  List<Double> frequencies() {
    return frequencies;
  }

  /** With {@link #centre} and {@link #unit}: an original value is scale (centre + unit value). */
  double scale() {
    return scale;
  }

  double centre() {
    return centre;
  }

  double unit() {
    return unit;
  }

  List<double[]> regressors() {
    return regressors;
  }

  /** The regressors over a range of periods, which may reach into the horizon. */
  List<double[]> regressors(int from, int to) {
    List<double[]> columns = new ArrayList<>();
    for (double[] column : design.columns()) {
      columns.add(Arrays.copyOfRange(column, first + from, first + to));
    }
    for (double frequency : frequencies) {
      double[] cosines = new double[to - from];
      double[] sines = new double[to - from];
      Fourier.wave(frequency, from, cosines, sines);
      columns.add(cosines);
      columns.add(sines);
    }
    return columns;
  }

  /** Where the last so many known values start. */
  private static int firstOf(Series history, long most) {
    int start = 0;
    for (long surplus = history.knownCount() - most; surplus > 0; start++) {
      surplus -= history.isKnown(start) ? 1 : 0;
    }
    return start;
  }

  private double[] measure() {
    double[] measured = new double[history.length() - first];
    for (int t = 0; t < measured.length; t++) {
      measured[t] = (history.value(first + t) / scale - centre) / unit;
    }
    return measured;
  }
}
