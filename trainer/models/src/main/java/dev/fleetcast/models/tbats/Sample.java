package dev.fleetcast.models.tbats;

import dev.fleetcast.models.Series;
import dev.fleetcast.models.numeric.Slope;
import dev.fleetcast.models.numeric.Sums;
import dev.fleetcast.models.transform.BoxCox;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One history, perhaps transformed, ready for the search. Each candidate finds its initial level
 * and slope by running backwards over the seasonally adjusted opening periods.
 */
final class Sample {
  private static final int OPENING_PERIODS = 24;

  final Series history;
  final List<Double> periods;
  final @Nullable Power power;
  final Harmonic[] harmonics;

  /** The values' mean. It is taken out, so that floats spend their digits on the variation. */
  final double centre;

  final double[] values;

  /** The adjusted opening periods, last first. */
  final double[] opening;

  /** What the transform adds to every form's criterion. */
  final double surcharge;

  private final double openingMean;
  private final double slope;

  Sample(Series history, List<Double> periods, double lambda) {
    this.history = history;
    this.periods = periods;
    power = lambda == 1 ? null : new Power(new BoxCox(lambda, 0), history.maximum());
    values = power == null ? history.scaledValues() : power.apply(history);
    // Lambda is one more parameter.
    surcharge = power == null ? 0 : power.devianceOffset(history) + 2;
    centre = Sums.mean(values, 0, values.length);
    for (int t = 0; t < values.length; t++) {
      values[t] -= centre;
    }
    Spectrum spectrum = new Spectrum(values, periods);
    harmonics = spectrum.harmonics();
    opening = new double[Math.min(values.length, OPENING_PERIODS)];
    for (int i = 0; i < opening.length; i++) {
      opening[i] = spectrum.adjusted()[opening.length - 1 - i];
    }
    openingMean = Sums.mean(opening, 0, opening.length);
    slope = Slope.of(spectrum.adjusted());
  }

  /** The growth with which the backward run starts. */
  double backwardGrowth(Form form) {
    return form.hasTrend() ? -slope : 0;
  }

  /** The level with which it starts. */
  double backwardBase(Form form) {
    return openingMean - backwardGrowth(form) * (opening.length - 1) / 2;
  }

  /** The state that faces the first period. */
  State start(Form form, Smoothing smoothing) {
    double base = backwardBase(form);
    double growth = backwardGrowth(form);
    // A trend that fades going forwards does not fade going backwards.
    for (double value : opening) {
      double miss = value - base;
      growth += smoothing.beta() * miss;
      base += growth + smoothing.alpha() * miss;
    }
    return new State(smoothing, harmonics, base - growth, -growth, 1);
  }

  /** The seasons' gains and initial states. */
  int seasonalCount() {
    int count = 0;
    int season = -1;
    for (Harmonic harmonic : harmonics) {
      count += (harmonic.alternates() ? 1 : 2) + (harmonic.season() == season ? 0 : 1);
      season = harmonic.season();
    }
    return count;
  }
}
