package dev.fleetcast.engine.branch;

import dev.fleetcast.engine.backtest.Fold;
import dev.fleetcast.models.Explanation;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a cloud service said of one series, for one fold or the future. Publishing matches its steps
 * to the series' own by time, and ignores any others.
 *
 * @param fold a fold's id, or {@link #FUTURE}
 * @param times in microseconds, rising; none if it failed
 * @param quantiles by probability, written like 0.1; those of 0.1 and 0.9 are the band
 * @param failure the service's reason for giving no forecast
 */
@SuppressWarnings("ArrayRecordComponent")
public record BranchForecast(
    String id,
    int fold,
    long[] times,
    double[] mean,
    Map<String, double[]> quantiles,
    @Nullable Explanation explanation,
    @Nullable String failure) {

  /** The fold of the forecast that is published. */
  public static final int FUTURE = Fold.FUTURE;

  /** For a series that the service left out. */
  public static BranchForecast failed(String id, int fold, String reason) {
    return new BranchForecast(id, fold, new long[0], new double[0], Map.of(), null, reason);
  }
}
