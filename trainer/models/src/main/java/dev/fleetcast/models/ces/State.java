package dev.fleetcast.models.ces;

import dev.fleetcast.models.numeric.Ring;

/** A level and a season, whose sum is the forecast. One that a form lacks stays at zero. */
record State(Component level, Component season) {
  State copy() {
    return new State(level.copy(), season.copy());
  }

  State turnedAround() {
    return new State(level.turnedAround(), season.turnedAround());
  }

  /** The same parameters with every state at zero. */
  State atRest() {
    return new State(
        new Component(level.smoothing(), new double[1]),
        new Component(season.smoothing(), new double[season.period()]));
  }

  /** Learns from a run of values in a direction, 1 or -1, and sums the squared errors. */
  double observe(double[] values, int first, int steps, int direction) {
    double sum = 0;
    int phase = first % season.period();
    for (int step = 0, t = first; step < steps; step++, t += direction) {
      double error = values[t] - expected(phase);
      sum += error * error;
      learn(phase, error);
      phase = Ring.next(phase, direction, season.period());
    }
    return sum;
  }

  double expected(int phase) {
    return level.level(0) + season.level(phase);
  }

  void learn(int phase, double error) {
    level.learn(0, error);
    season.learn(phase, error);
  }
}
