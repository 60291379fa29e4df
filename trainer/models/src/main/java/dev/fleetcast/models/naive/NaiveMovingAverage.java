package dev.fleetcast.models.naive;

import dev.fleetcast.models.CannotFitException;
import dev.fleetcast.models.Description;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.Tune;
import dev.fleetcast.models.numeric.Sums;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Forecasts the mean of the last few values. */
public record NaiveMovingAverage(
    @Description("How many of the last values to average. Default: one season, or 3 with none.")
        @Tune(min = 1, max = 52, log = true)
        @Nullable Integer window)
    implements Forecaster {
  private static final int WINDOW_WITHOUT_SEASON = 3;

  /** Checks the window. */
  public NaiveMovingAverage {
    if (window != null && window < 1) {
      throw new IllegalArgumentException("window must be at least 1, but is " + window);
    }
  }

  @Override
  public FittedModel fit(Series history) {
    int size = windowFor(history.seasonLength());
    CannotFitException.requirePoints(history, size, "a window of " + size);
    double[] values = history.scaledValues();
    double mean = Sums.mean(values, values.length - size, values.length);
    // The band widens as that of exponential smoothing with data of the same average age.
    double alpha = 2.0 / (size + 1.0);
    return new NaiveFit(history, squaredErrors(values, size), values.length - size, 0) {
      @Override
      double mean(int step) {
        return mean;
      }

      @Override
      double varianceRatio(int step) {
        return 1 + (step - 1) * alpha * alpha;
      }

      @Override
      FittedModel refitted(Series longer) {
        return fit(longer);
      }

      @Override
      void save(Map<String, Object> state) {
        state.put("mean", mean);
      }

      @Override
      public Map<String, Object> parameters() {
        return Map.of("window", size);
      }
    };
  }

  private int windowFor(int seasonLength) {
    if (window != null) {
      return window;
    }
    return seasonLength > 1 ? seasonLength : WINDOW_WITHOUT_SEASON;
  }

  private static double squaredErrors(double[] values, int size) {
    double average = Sums.mean(values, 0, size);
    double inverse = 1.0 / size;
    double sum = 0;
    for (int t = size; t < values.length; t++) {
      double error = values[t] - average;
      sum += error * error;
      average += (values[t] - values[t - size]) * inverse;
    }
    return sum;
  }
}
