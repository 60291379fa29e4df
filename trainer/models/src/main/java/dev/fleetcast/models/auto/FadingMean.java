package dev.fleetcast.models.auto;

import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecast;
import dev.fleetcast.models.Series;
import java.util.Arrays;
import java.util.Map;

/**
 * A mean in which each period counts for less than the next, so that demand which stops or starts
 * is followed sooner than by buckets. It borrows another fit's band.
 */
final class FadingMean implements FittedModel {
  private static final double FADE = 0.85;

  /** Older periods would together weigh less than a millionth. */
  private static final int MOST_PERIODS = 90;

  private final FittedModel band;
  private final double mean;

  FadingMean(Series history, FittedModel band) {
    this.band = band;
    double weights = 0;
    double level = 0;
    for (int t = Math.max(0, history.length() - MOST_PERIODS); t < history.length(); t++) {
      weights = FADE * weights + 1;
      level += (history.value(t) - level) / weights;
    }
    mean = level;
  }

  @Override
  public Forecast forecast(int horizon) {
    Forecast forecast = band.forecast(horizon);
    Arrays.fill(forecast.mean(), mean);
    Arrays.setAll(forecast.lower(), step -> Math.min(mean, forecast.lower()[step]));
    Arrays.setAll(forecast.upper(), step -> Math.max(mean, forecast.upper()[step]));
    return forecast;
  }

  @Override
  public Map<String, Object> parameters() {
    return Map.of("mean", mean);
  }
}
