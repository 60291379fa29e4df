package dev.fleetcast.models;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;

/**
 * One history on a regular grid, with its unknown values bridged. It is immutable.
 *
 * <p>Models work on {@link #scaledValues()}, whose squares neither overflow nor vanish, and
 * multiply their results by {@link #scale()}. The scale is a power of two, so that costs no bits.
 */
public final class Series {
  private static final int LARGEST_SCALE_EXPONENT = 1022;

  private final double[] values;
  private final int seasonLength;
  private final int knownCount;
  private final double scale;
  private final double minimum;
  private final double maximum;
  private final BitSet bridged;
  private final Context context;

  private Series(Series same, Series gapsOf, Context context) {
    this.values = same.values;
    this.seasonLength = same.seasonLength;
    this.knownCount = gapsOf.knownCount;
    this.scale = same.scale;
    this.minimum = same.minimum;
    this.maximum = same.maximum;
    this.bridged = gapsOf.bridged;
    this.context = context;
  }

  private Series(double[] values, int seasonLength, Bridge bridge) {
    int known = 0;
    double low = values[0];
    double high = values[0];
    for (double value : values) {
      // Comparisons with NaN are false, so the range skips unknown values.
      if (value < low) {
        low = value;
      }
      if (value > high) {
        high = value;
      }
      known += Double.isNaN(value) ? 0 : 1;
    }
    if (Double.isInfinite(low) || Double.isInfinite(high)) {
      throw new IllegalArgumentException(
          "values must be finite, but range from " + low + " to " + high);
    }
    this.values = values;
    this.seasonLength = seasonLength;
    this.knownCount = known;
    this.minimum = low;
    this.maximum = high;
    this.bridged = new BitSet(0);
    this.context = Context.NONE;
    this.scale = powerOfTwoNear(Math.max(-low, high));
    if (known < values.length) {
      fillUnknown(bridge);
    }
  }

  /** Copies a whole array, in which NaN means unknown, and bridges it seasonally. */
  public static Series of(double[] values, int seasonLength) {
    return of(values, 0, values.length, seasonLength, Bridge.SEASONAL);
  }

  /**
   * Copies {@code values[from, to)}, in which NaN means unknown.
   *
   * @param seasonLength periods in a season; 1 for none
   * @throws IllegalArgumentException if the range is empty, starts or ends with an unknown value,
   *     or holds an infinite one
   */
  public static Series of(double[] values, int from, int to, int seasonLength, Bridge bridge) {
    Objects.checkFromToIndex(from, to, values.length);
    if (seasonLength < 1) {
      throw new IllegalArgumentException(
          "season_length must be at least 1, but is " + seasonLength);
    }
    if (from == to || Double.isNaN(values[from]) || Double.isNaN(values[to - 1])) {
      throw new IllegalArgumentException("a series must start and end with a known value");
    }
    return new Series(Arrays.copyOfRange(values, from, to), seasonLength, bridge);
  }

  /** The same values in another context. */
  public Series with(Context other) {
    return new Series(this, this, other);
  }

  /**
   * A copy of some part of this series, such as what is left without its seasons. It has the same
   * length and the same periods count as bridged, but it has no context.
   */
  public Series part(double[] finite, int partSeasonLength) {
    return new Series(of(finite, partSeasonLength), this, Context.NONE);
  }

  /** Its calendar's cycles and its drivers. */
  public Context context() {
    return context;
  }

  /** Whether a period's value was observed, not bridged. */
  public boolean isKnown(int index) {
    return !bridged.get(index);
  }

  /** The number of periods, bridged ones included. */
  public int length() {
    return values.length;
  }

  /** The value of a period, counted from 0. Never NaN. */
  public double value(int index) {
    return values[index];
  }

  /** Periods in a season; 1 for none. */
  public int seasonLength() {
    return seasonLength;
  }

  /** The number of values that were observed, not bridged. */
  public int knownCount() {
    return knownCount;
  }

  /** The smallest value. Bridged values stay within the known range. */
  public double minimum() {
    return minimum;
  }

  /** The largest value. */
  public double maximum() {
    return maximum;
  }

  /** The power of two that brings the largest magnitude near 1. */
  public double scale() {
    return scale;
  }

  /** A fresh copy of the values, divided by {@link #scale()}. */
  public double[] scaledValues() {
    double inverse = 1 / scale;
    double[] scaled = new double[values.length];
    for (int t = 0; t < scaled.length; t++) {
      scaled[t] = values[t] * inverse;
    }
    return scaled;
  }

  /**
   * What to divide a sum of squared errors by. Bridged values are smoother than real ones, so they
   * do not count as evidence; if they did, every gap would narrow the band.
   *
   * @param errors the number of terms in the sum
   * @param estimated the number of parameters fitted to them
   */
  public double degreesOfFreedom(int errors, double estimated) {
    return Math.max(1, (double) errors * knownCount / values.length - estimated);
  }

  private void fillUnknown(Bridge bridge) {
    double[] filled = Gaps.bridge(scaledValues(), seasonLength, bridge);
    for (int t = 0; t < values.length; t++) {
      if (Double.isNaN(values[t])) {
        values[t] = Math.max(minimum, Math.min(maximum, filled[t] * scale));
        bridged.set(t);
      }
    }
  }

  private static double powerOfTwoNear(double magnitude) {
    if (magnitude == 0) {
      return 1;
    }
    int exponent = Math.min(LARGEST_SCALE_EXPONENT, Math.getExponent(magnitude));
    return Math.scalb(1.0, Math.max(-LARGEST_SCALE_EXPONENT, exponent));
  }
}
