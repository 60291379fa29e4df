package dev.fleetcast.models.structural;

import dev.fleetcast.models.statespace.Transition;
import java.util.stream.IntStream;

/** A seasonal pattern that drifts, as states of a structural model. */
interface Season {
  /** Its length; 1 for no season. */
  int period();

  int states();

  /** Writes its block of a model, from the state {@code first} on. */
  void addTo(
      Transition transition,
      double[][] disturbance,
      IntStream.Builder observed,
      int first,
      double variance);

  /** One effect a phase. A season's effects sum to a small shock. */
  record Phases(int period) implements Season {
    @Override
    public int states() {
      return period - 1;
    }

    @Override
    public void addTo(
        Transition transition,
        double[][] disturbance,
        IntStream.Builder observed,
        int first,
        double variance) {
      observed.add(first);
      disturbance[first][first] = variance;
      for (int i = first; i < first + states(); i++) {
        transition.set(first, i, -1);
      }
      for (int i = first + 1; i < first + states(); i++) {
        transition.set(i, i - 1, 1);
      }
    }
  }

  /** The first harmonics, each a pair of states that turns. One at half the period only flips. */
  record Waves(int period, int harmonics) implements Season {
    @Override
    public int states() {
      return Math.min(2 * harmonics, period - 1);
    }

    @Override
    public void addTo(
        Transition transition,
        double[][] disturbance,
        IntStream.Builder observed,
        int first,
        double variance) {
      for (int i = 0; i < states(); i += 2) {
        double angle = Math.PI * (i + 2) / period;
        int state = first + i;
        observed.add(state);
        disturbance[state][state] = variance;
        transition.set(state, state, StrictMath.cos(angle));
        if (i + 1 < states()) {
          disturbance[state + 1][state + 1] = variance;
          transition.set(state, state + 1, StrictMath.sin(angle));
          transition.set(state + 1, state, -StrictMath.sin(angle));
          transition.set(state + 1, state + 1, StrictMath.cos(angle));
        }
      }
    }
  }
}
