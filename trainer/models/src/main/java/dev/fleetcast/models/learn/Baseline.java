package dev.fleetcast.models.learn;

import dev.fleetcast.models.Series;
import dev.fleetcast.models.season.Decomposition;
import dev.fleetcast.models.season.SeasonalPattern;
import java.util.Arrays;

/**
 * What a series says of itself: a smoothed level, a season and its drivers' effects. A learner
 * predicts the departure from it, so it never meets a level outside its training range.
 *
 * @param periods how many periods it was fitted to
 * @param rate how fast the level moves
 */
record Baseline(int periods, double rate, SeasonalPattern season, OwnEffects effects) {
  /** With fewer, chance often looks like a season and costs much, so the test is stricter. */
  private static final int FEW_SEASONS = 3;

  private static final double STRICT_Z = 3;

  /** Fits the first {@code periods} values, and reads no later one. */
  static Baseline fit(Scaled series, int periods) {
    Series history = series.history();
    double[] values = Arrays.copyOf(series.values(), periods);
    SeasonalPattern season = season(values, history.seasonLength());
    double[] adjusted = season.removeFrom(values);
    double rate = Smoother.bestRate(adjusted, periods, history);
    OwnEffects effects = OwnEffects.fit(adjusted, periods, series, rate);
    if (effects.terms().isEmpty()) {
      return new Baseline(periods, rate, season, effects);
    }
    // Each part is clearer once the other is out of the way.
    double[] effect = effects.over(history.context().drivers(), series.length(), periods);
    double[] plain = new double[periods];
    Arrays.setAll(plain, t -> history.isKnown(t) ? values[t] - effect[t] : values[t]);
    season = season(plain, history.seasonLength());
    rate = Smoother.bestRate(season.removeFrom(plain), periods, history);
    return new Baseline(
        periods, rate, season, OwnEffects.fit(season.removeFrom(values), periods, series, rate));
  }

  private static SeasonalPattern season(double[] values, int period) {
    if (period == 1 || values.length / 2 < period) {
      return SeasonalPattern.NONE;
    }
    SeasonalPattern pattern = Decomposition.offsets(values, period);
    boolean real =
        values.length / period < FEW_SEASONS
            ? pattern.isSignificant(STRICT_Z)
            : pattern.isSignificant();
    return real ? pattern : SeasonalPattern.NONE;
  }
}
