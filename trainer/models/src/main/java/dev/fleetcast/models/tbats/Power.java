package dev.fleetcast.models.tbats;

import dev.fleetcast.models.Series;
import dev.fleetcast.models.transform.BoxCox;

/** A Box-Cox transform of values as shares of a unit, so that their size changes nothing. */
record Power(BoxCox transform, double unit) {
  double lambda() {
    return transform.lambda();
  }

  double[] apply(Series history) {
    double[] values = new double[history.length()];
    for (int t = 0; t < values.length; t++) {
      values[t] = transform.apply(history.value(t) / unit);
    }
    return values;
  }

  /** Turns the values back, in place. */
  double[] invert(double[] values) {
    for (int i = 0; i < values.length; i++) {
      values[i] = Math.min(Double.MAX_VALUE, transform.invert(values[i]) * unit);
    }
    return values;
  }

  /** A small change near a transformed value, as a share of the original value. */
  double relative(double change, double near) {
    return change / (1 + lambda() * near);
  }

  /** What makes a deviance of the transformed values compare with one of the scaled values. */
  double devianceOffset(Series history) {
    double logs = 0;
    for (int t = 0; t < history.length(); t++) {
      logs += StrictMath.log(history.value(t) / unit);
    }
    return 2 * (1 - lambda()) * logs
        + 2.0 * history.length() * StrictMath.log(unit / history.scale());
  }
}
