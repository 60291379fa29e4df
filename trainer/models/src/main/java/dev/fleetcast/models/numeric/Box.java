package dev.fleetcast.models.numeric;

import java.util.Arrays;

/** The least and the largest value of each parameter of a search. They may be infinite. */
@SuppressWarnings("ArrayRecordComponent")
public record Box(double[] lower, double[] upper) {
  /** The same range for every parameter. */
  public static Box of(int size, double lower, double upper) {
    Box box = new Box(new double[size], new double[size]);
    Arrays.fill(box.lower, lower);
    Arrays.fill(box.upper, upper);
    return box;
  }

  /** The nearest value in a parameter's range. */
  public double clamp(int index, double value) {
    return value < lower[index] ? lower[index] : value > upper[index] ? upper[index] : value;
  }
}
