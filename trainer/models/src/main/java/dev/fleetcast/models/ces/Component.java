package dev.fleetcast.models.ces;

import dev.fleetcast.models.numeric.Ring;
import java.util.Map;

/** A complex state for each phase of a period, in doubles. The level has a period of 1. */
final class Component {
  private final Smoothing smoothing;
  private final double[] levels;
  private final double[] potentials;

  /** Takes over the levels, and starts each potential where it would settle. */
  Component(Smoothing smoothing, double[] levels) {
    this(smoothing, levels, new double[levels.length]);
    for (int phase = 0; phase < levels.length; phase++) {
      potentials[phase] = levels[phase] / smoothing.real();
    }
  }

  private Component(Smoothing smoothing, double[] levels, double[] potentials) {
    this.smoothing = smoothing;
    this.levels = levels;
    this.potentials = potentials;
  }

  Component copy() {
    return new Component(smoothing, levels.clone(), potentials.clone());
  }

  /** Turns one that has run backwards to face the periods that it saw last. */
  Component turnedAround() {
    Smoothing forwards = smoothing.reversed();
    double[] turned = new double[levels.length];
    for (int phase = 0; phase < levels.length; phase++) {
      turned[phase] = levels[phase] + forwards.tilt() * potentials[phase];
    }
    return new Component(forwards, turned);
  }

  Smoothing smoothing() {
    return smoothing;
  }

  int period() {
    return levels.length;
  }

  double level(int phase) {
    return levels[phase];
  }

  void learn(int phase, double error) {
    double level = levels[phase];
    double potential = potentials[phase];
    levels[phase] = level + smoothing.tilt() * potential + smoothing.gain() * error;
    potentials[phase] =
        level
            + (1 - smoothing.real()) * potential
            + (smoothing.real() + smoothing.imaginary()) * error;
  }

  /** Adds its states, from the coming period's on. */
  void save(Map<String, Object> state, String prefix, int periods) {
    state.put(prefix + "levels", Ring.from(levels, periods));
    state.put(prefix + "potentials", Ring.from(potentials, periods));
  }
}
