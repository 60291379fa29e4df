package dev.fleetcast.models.ets;

import dev.fleetcast.models.Series;
import dev.fleetcast.models.numeric.Ring;
import dev.fleetcast.models.season.Decomposition;
import java.util.List;

/** The ETS recursion in doubles: what the next period is expected to be, and how that moves. */
final class State {
  private final Form form;
  private final double[] seasons;
  private int phase;

  /** The coming period's level, with its growth already in. */
  private double base;

  /** That growth, already damped: a difference, or a factor for a multiplicative trend. */
  private double growth;

  /** Takes over {@code seasons}, of which element {@code phase} is the coming period's. */
  State(Form form, double base, double growth, double[] seasons, int phase) {
    this.form = form;
    this.base = base;
    this.growth = growth;
    this.seasons = seasons;
    this.phase = phase;
  }

  State copy() {
    return new State(form, base, growth, seasons.clone(), phase);
  }

  double base() {
    return base;
  }

  double growth() {
    return growth;
  }

  /** The coming period's seasonal index. */
  double season() {
    return seasons[phase];
  }

  /** One index a phase. The array is shared: do not change it. */
  double[] seasons() {
    return seasons;
  }

  /** The forecast of the coming period. */
  double expected() {
    return form.multipliesSeason() ? base * seasons[phase] : base + seasons[phase];
  }

  /** The seasonal indices, from the coming period's on. */
  List<Double> comingSeasons() {
    return Ring.from(seasons, phase);
  }

  /** Whether this state, in units of {@code scale}, is fit to forecast what follows a history. */
  boolean isSound(Series history, double scale) {
    if (!Double.isFinite(base + growth) || (form.multipliesTrend() && !(growth > 0))) {
      return false;
    }
    if (!form.multipliesError()) {
      return true;
    }
    double unit = scale / history.scale();
    return Decomposition.suitsRatios(history)
        && (form.multipliesSeason()
            ? Decomposition.isSafe(history, base * unit, seasons)
            : Decomposition.isSafe(history, expected() * unit, 1));
  }

  /** Learns from the coming period's value, and moves one period in {@code direction} (1 or -1). */
  void observe(double value, Smoothing smoothing, int direction) {
    double season = seasons[phase];
    double surprise;
    if (form.multipliesSeason()) {
      surprise = value / season - base;
      seasons[phase] = season + smoothing.gamma() * season * surprise / base;
    } else {
      surprise = value - season - base;
      if (form.hasSeason()) {
        seasons[phase] = season + smoothing.gamma() * surprise;
      }
    }
    advance(surprise, smoothing, direction);
  }

  /** Moves one period on as if the forecast had come true. */
  void coast(Smoothing smoothing) {
    advance(0, smoothing, 1);
  }

  /** Turns a state that has run backwards past the first period to face that period. */
  void turnAround() {
    base = form.multipliesTrend() ? base / growth : base - growth;
    growth = form.multipliesTrend() ? 1 / growth : -growth;
    phase = 0;
  }

  private void advance(double surprise, Smoothing smoothing, int direction) {
    double phi = smoothing.phi();
    if (form.multipliesTrend()) {
      double rate = growth + smoothing.beta() * surprise * growth / base;
      growth = StrictMath.pow(rate, phi);
      base = (base + smoothing.alpha() * surprise) * growth;
    } else {
      double carried = phi * growth;
      double trendGain = phi * smoothing.beta();
      base = base + carried + (smoothing.alpha() + trendGain) * surprise;
      growth = carried + trendGain * surprise;
    }
    phase = Ring.next(phase, direction, seasons.length);
  }
}
