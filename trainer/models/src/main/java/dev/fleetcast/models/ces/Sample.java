package dev.fleetcast.models.ces;

import dev.fleetcast.models.Series;
import dev.fleetcast.models.numeric.Slope;
import dev.fleetcast.models.numeric.Sums;
import dev.fleetcast.models.season.Decomposition;
import dev.fleetcast.models.season.SeasonalPattern;
import java.util.Objects;

/**
 * One history, ready for complex smoothing. Initial states are not searched: each candidate starts
 * from the decomposition, runs backwards over the opening periods, and turns around at the first.
 */
final class Sample {
  private static final int OPENING_PERIODS = 24;
  private static final int OPENING_SEASONS = 2;

  /** Zero is moved to within this many ranges of the values, so that floats can tell them apart. */
  private static final double FARTHEST_ZERO = 256;

  /** A tilt may compound to about e to this power over the history. */
  private static final double MOST_GROWTH = 4;

  private static final double LARGEST_TILT = 0.3;

  final Series history;

  /** The scaled values, less the shift. */
  final double[] values;

  final double shift;
  final int opening;

  private final double plainLevel;
  private final double adjustedLevel;
  private final double[] offsets;

  Sample(Series history) {
    this.history = history;
    Decomposition decomposition = new Decomposition(history);
    double lowest = history.minimum() / history.scale();
    double highest = history.maximum() / history.scale();
    double reach = FARTHEST_ZERO * (highest - lowest);
    shift = Math.max(lowest - reach, Math.min(highest + reach, 0));
    values = history.scaledValues();
    for (int t = 0; t < values.length; t++) {
      values[t] -= shift;
    }
    long wanted = Math.max(OPENING_PERIODS, (long) OPENING_SEASONS * history.seasonLength());
    opening = (int) Math.min(values.length, wanted);
    plainLevel = levelAfterOpening(values);

    SeasonalPattern pattern =
        Objects.requireNonNullElse(decomposition.additive(), SeasonalPattern.NONE);
    adjustedLevel = levelAfterOpening(pattern.removeFrom(values));
    offsets = pattern.indices();
  }

  /**
   * The coming error variance, as a multiple of the history's average. A positive series that has
   * grown has usually grown noisier; one that has fallen is not assumed to be calmer.
   */
  double noiseGrowth() {
    if (shift != 0 || !Decomposition.suitsRatios(history)) {
      return 1;
    }
    double recent = Sums.mean(values, values.length - offsets.length, values.length);
    return Math.max(1, recent * recent * values.length / Sums.squaresAbout(values, 0));
  }

  /** The largest tilt to try for a state that is updated once in a number of periods. */
  double largestTilt(int period) {
    return Math.min(LARGEST_TILT, MOST_GROWTH * period / values.length);
  }

  /** The level from which the backward run starts. */
  double startLevel(Form form) {
    if (!form.hasLevel()) {
      return 0;
    }
    return form.hasSeason() ? adjustedLevel : plainLevel;
  }

  /** Its seasons, one for each phase. */
  double[] startSeasons(Form form) {
    double[] seasons = form.hasSeason() ? offsets.clone() : new double[1];
    if (!form.hasLevel()) {
      for (int phase = 0; phase < seasons.length; phase++) {
        seasons[phase] += adjustedLevel;
      }
    }
    return seasons;
  }

  /** The state that faces the first period, after the backward run. */
  State start(Form form, Smoothing level, Smoothing season) {
    State state =
        new State(
            new Component(level.reversed(), new double[] {startLevel(form)}),
            new Component(season.reversed(), startSeasons(form)));
    state.observe(values, opening - 1, opening, -1);
    return state.turnedAround();
  }

  private double levelAfterOpening(double[] adjusted) {
    return Sums.mean(adjusted, 0, opening) + Slope.of(adjusted) * (opening - 1) / 2;
  }
}
