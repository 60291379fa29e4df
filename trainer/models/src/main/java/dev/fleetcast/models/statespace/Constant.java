package dev.fleetcast.models.statespace;

import java.util.Arrays;
import java.util.List;

/** The regressor, if any, that stands for a level or slope which the states leave out. */
public enum Constant {
  /** The states carry it all. */
  NONE,
  /** A fixed level. */
  MEAN,
  /** A fixed slope. */
  DRIFT;

  /** Adds its column over a range of periods. */
  void addTo(List<double[]> columns, int from, int to) {
    if (this != NONE) {
      double[] column = new double[to - from];
      Arrays.setAll(column, i -> this == MEAN ? 1 : from + i);
      columns.add(column);
    }
  }
}
