package dev.fleetcast.models.numeric;

import java.util.ArrayList;
import java.util.List;

/** An array with one value for each phase of a season. */
public final class Ring {
  private Ring() {}

  /** The phase after this one in a direction, 1 or -1. */
  public static int next(int phase, int direction, int period) {
    int next = phase + direction;
    if (next == period) {
      return 0;
    }
    return next < 0 ? period - 1 : next;
  }

  /** One whole turn, starting at a phase or period, as a saved state lists it. */
  public static List<Double> from(double[] values, int first) {
    List<Double> turn = new ArrayList<>(values.length);
    for (int i = 0; i < values.length; i++) {
      turn.add(values[(first + i) % values.length]);
    }
    return turn;
  }
}
