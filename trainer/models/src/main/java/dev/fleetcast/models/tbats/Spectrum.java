package dev.fleetcast.models.tbats;

import dev.fleetcast.models.numeric.MovingAverage;
import dev.fleetcast.models.numeric.Sums;
import dev.fleetcast.models.season.Fourier;
import java.util.ArrayList;
import java.util.List;

/**
 * Chooses each season's harmonics and their initial states. A harmonic is judged against the power
 * half-way to its neighbours, so that a wandering level is not taken for a long season.
 */
final class Spectrum {
  private static final int MOST_HARMONICS = 32;

  /** A harmonic's price in units of the noise's power: Akaike's 2, and 1 for doubt about that. */
  private static final double PRICE = 3;

  /** Waves are nearly orthogonal, so fitting each in turn a few times is least squares. */
  private static final int SWEEPS = 2;

  private static final int NEIGHBOURS = 2;

  private final List<Harmonic> harmonics = new ArrayList<>();
  private final double[] adjusted;
  private final double[] cosines;
  private final double[] sines;

  /** Takes periods that the values hold twice or more, shortest first. */
  Spectrum(double[] values, List<Double> periods) {
    adjusted = values.clone();
    cosines = new double[values.length];
    sines = new double[values.length];
    for (int season = 0; season < periods.size(); season++) {
      addSeason(season, periods.get(season));
    }
  }

  Harmonic[] harmonics() {
    return harmonics.toArray(Harmonic[]::new);
  }

  /** The values less every chosen harmonic. */
  double[] adjusted() {
    return adjusted;
  }

  private void addSeason(int season, double period) {
    double[] rest = MovingAverage.extended(adjusted, (int) Math.rint(period));
    for (int t = 0; t < rest.length; t++) {
      rest[t] = adjusted[t] - rest[t];
    }
    int most = (int) Math.min(MOST_HARMONICS, period / 2);
    double[] starts = new double[most + 1];
    double[] quadratures = new double[most + 1];
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
      for (int order = 1; order <= most; order++) {
        Fourier.wave(order / period, 0, cosines, sines);
        starts[order] += takeOut(cosines, rest);
        quadratures[order] += 2 * order == period ? 0 : takeOut(sines, rest);
      }
    }
    double[] noise = noise(rest, period, most);
    double[] kept = new double[most + 1];
    double surplus = 0;
    int chosen = 0;
    for (int order = 1; order <= most; order++) {
      double power = starts[order] * starts[order] + quadratures[order] * quadratures[order];
      kept[order] = power > noise[order] ? 1 - noise[order] / power : 0;
      surplus += (power > 0 ? power / noise[order] : 0) - PRICE;
      if (surplus > 0) {
        chosen = order;
        surplus = 0;
      }
    }
    for (int order = 1; order <= chosen; order++) {
      add(
          Harmonic.of(
              season,
              period,
              order,
              kept[order] * starts[order],
              kept[order] * quadratures[order]));
    }
  }

  private void add(Harmonic harmonic) {
    for (Harmonic other : harmonics) {
      // A week's seventh harmonic is a day's first.
      if (other.order() * harmonic.period() == harmonic.order() * other.period()) {
        return;
      }
    }
    harmonics.add(harmonic);
    Fourier.wave(harmonic.order() / harmonic.period(), 0, cosines, sines);
    for (int t = 0; t < adjusted.length; t++) {
      adjusted[t] -= harmonic.start() * cosines[t] + harmonic.quadrature() * sines[t];
    }
  }

  /** For each order, the squared amplitude that noise alone would give. */
  private double[] noise(double[] rest, double period, int most) {
    double[] between = new double[most + 1];
    for (int order = 0; order <= most; order++) {
      Fourier.wave((order + 0.5) / period, 0, cosines, sines);
      double along = 2 * Sums.dot(cosines, rest, rest.length) / rest.length;
      double across = 2 * Sums.dot(sines, rest, rest.length) / rest.length;
      between[order] = along * along + across * across;
    }
    double[] noise = new double[most + 1];
    for (int order = 1; order <= most; order++) {
      noise[order] =
          Sums.mean(
              between, Math.max(0, order - NEIGHBOURS), Math.min(most + 1, order + NEIGHBOURS));
    }
    if (2 * most == period) {
      // The harmonic that alternates has one coefficient, not two.
      noise[most] /= 2;
    }
    return noise;
  }

  /** Subtracts the multiple of a wave that fits best, and returns it. */
  private static double takeOut(double[] wave, double[] rest) {
    // Just under half the period, a sine hardly leaves zero; its multiple must not be huge.
    double length = Math.max(rest.length / 4.0, Sums.dot(wave, wave, rest.length));
    double multiple = Sums.dot(wave, rest, rest.length) / length;
    for (int t = 0; t < rest.length; t++) {
      rest[t] -= multiple * wave[t];
    }
    return multiple;
  }
}
