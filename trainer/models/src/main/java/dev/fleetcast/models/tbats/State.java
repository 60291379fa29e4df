package dev.fleetcast.models.tbats;

import dev.fleetcast.models.numeric.Ring;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * The recursion in doubles. A miss is a value less its level and seasons, and those learn from it.
 * The misses are an ARMA process, and an error is the part of a miss that was not foreseen.
 */
final class State {
  private final Smoothing smoothing;
  private final Harmonic[] harmonics;
  private final double[] waves;
  private final double[] quadratures;

  /** The coming period's level, with its growth already in. */
  private double base;

  /** That growth, already damped. */
  private double growth;

  private double lastMiss;
  private double missBefore;
  private double lastError;

  /** Starts each harmonic at {@code amplitude} times its initial state. */
  State(Smoothing smoothing, Harmonic[] harmonics, double base, double growth, double amplitude) {
    this.smoothing = smoothing;
    this.harmonics = harmonics;
    this.base = base;
    this.growth = growth;
    waves = new double[harmonics.length];
    quadratures = new double[harmonics.length];
    for (int i = 0; i < harmonics.length; i++) {
      waves[i] = amplitude * harmonics[i].start();
      quadratures[i] = amplitude * harmonics[i].quadrature();
    }
  }

  State copy() {
    State copy = new State(smoothing, harmonics, base, growth, 0);
    System.arraycopy(waves, 0, copy.waves, 0, waves.length);
    System.arraycopy(quadratures, 0, copy.quadratures, 0, waves.length);
    copy.lastMiss = lastMiss;
    copy.missBefore = missBefore;
    copy.lastError = lastError;
    return copy;
  }

  /** The same parameters with every state at zero. */
  State atRest() {
    return new State(smoothing, harmonics, 0, 0, 0);
  }

  Smoothing smoothing() {
    return smoothing;
  }

  /** How many harmonics a season has. */
  int harmonicCount(int season) {
    return (int) Arrays.stream(harmonics).filter(harmonic -> harmonic.season() == season).count();
  }

  /** The forecast of the coming period. */
  double expected() {
    double sum = base + expectedMiss();
    for (double wave : waves) {
      sum += wave;
    }
    return sum;
  }

  /** Learns from the coming period's value, and returns its error. */
  double observe(double value) {
    double error = value - expected();
    learn(error);
    return error;
  }

  /** Moves past a period whose value was this far above the forecast. */
  void learn(double error) {
    double miss = expectedMiss() + error;
    growth = smoothing.phi() * (growth + smoothing.beta() * miss);
    base += growth + smoothing.alpha() * miss;
    for (int i = 0; i < waves.length; i++) {
      Harmonic harmonic = harmonics[i];
      double wave = waves[i] + smoothing.gammas()[harmonic.season()] * harmonic.unitGain() * miss;
      waves[i] = wave * harmonic.cosine() + quadratures[i] * harmonic.sine();
      quadratures[i] = quadratures[i] * harmonic.cosine() - wave * harmonic.sine();
    }
    missBefore = lastMiss;
    lastMiss = miss;
    lastError = error;
  }

  void save(Map<String, Object> state) {
    state.put("base", base);
    state.put("growth", growth);
    state.put("wave_periods", Arrays.stream(harmonics).map(Harmonic::period).toList());
    state.put("wave_orders", Arrays.stream(harmonics).map(Harmonic::order).toList());
    state.put("waves", Ring.from(waves, 0));
    state.put("quadratures", Ring.from(quadratures, 0));
    state.put("last_misses", List.of(lastMiss, missBefore));
    state.put("last_error", lastError);
  }

  private double expectedMiss() {
    return smoothing.ar1() * lastMiss + smoothing.ar2() * missBefore + smoothing.ma1() * lastError;
  }
}
