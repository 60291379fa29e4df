package dev.fleetcast.models.numeric;

import java.util.ArrayList;
import java.util.List;

/** An array with one value for each phase of a season. */
public final class Ring {
  private Ring() {}

  /** One whole turn, starting at a phase or period, as a saved state lists it. */
  public static List<Double> from(double[] values, int first) {
    List<Double> turn = new ArrayList<>(values.length);
    for (int i = 0; i < values.length; i++) {
      turn.add(values[(first + i) % values.length]);
    }
    return turn;
  }
}
