package dev.fleetcast.models.learn;

import dev.fleetcast.models.Series;

/** A history, and its values on a {@link Scale}. */
@SuppressWarnings("ArrayRecordComponent")
record Scaled(Series history, Scale scale, double[] values) {
  Scaled(Series history, Scale scale) {
    this(history, scale, scale.apply(history));
  }

  int length() {
    return values.length;
  }
}
