package dev.fleetcast.engine.grid;

import java.util.List;
import java.util.stream.IntStream;

/**
 * A series' floors and caps from the source's columns, one a period. Each holds until a later row
 * gives another; NaN stands for none.
 */
@SuppressWarnings("ArrayRecordComponent")
public record Limits(double[] floors, double[] caps) {

  /** Takes over two arrays that are NaN where no row has a value. */
  static Limits carried(double[] floors, double[] caps) {
    for (double[] values : List.of(floors, caps)) {
      for (int at = 1; at < values.length; at++) {
        values[at] = Double.isNaN(values[at]) ? values[at - 1] : values[at];
      }
    }
    return new Limits(floors, caps);
  }

  /** The first period whose limits leave no value, or -1. */
  int firstImpossible() {
    return IntStream.range(0, floors.length)
        .filter(
            at ->
                floors[at] > caps[at]
                    || floors[at] == Double.POSITIVE_INFINITY
                    || caps[at] == Double.NEGATIVE_INFINITY)
        .findFirst()
        .orElse(-1);
  }

  /** Those of the periods {@code [from, to)}, which may lie past the last row. */
  Limits slice(int from, int to) {
    return new Limits(slice(floors, from, to), slice(caps, from, to));
  }

  private static double[] slice(double[] values, int from, int to) {
    return IntStream.range(from, to)
        .mapToDouble(at -> values[Math.min(at, values.length - 1)])
        .toArray();
  }
}
