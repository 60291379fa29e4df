package dev.fleetcast.engine.draft;

import dev.fleetcast.models.Explanation;
import dev.fleetcast.models.Vote;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One model's own forecast for one window, before any calibration or bounds.
 *
 * @param lower with {@code upper}, its 80% band; both NaN if it has none
 * @param quantiles any others that a service gave, by probability
 * @param votes the members that {@code mean} combines, if backtests may reweigh them
 * @param stale what a model that saw nothing after the oldest cutoff said
 */
@SuppressWarnings("ArrayRecordComponent")
public record Trajectory(
    double[] mean,
    double[] lower,
    double[] upper,
    @Nullable Map<String, double[]> quantiles,
    @Nullable List<Vote> votes,
    @Nullable Explanation explanation,
    @Nullable Fallback fallback,
    @Nullable Trajectory stale) {

  /** The model that stood in, and why the one asked for could not be used. */
  public record Fallback(String model, String reason) {}

  /** Points and a band, with nothing else. */
  public static Trajectory of(double[] mean, double[] lower, double[] upper) {
    return new Trajectory(mean, lower, upper, null, null, null, null, null);
  }

  public Trajectory withFallback(@Nullable Fallback other) {
    return new Trajectory(mean, lower, upper, quantiles, votes, explanation, other, stale);
  }

  public Trajectory withStale(@Nullable Trajectory other) {
    return new Trajectory(mean, lower, upper, quantiles, votes, explanation, fallback, other);
  }

  /** Its band, made wider by a factor, around other points. */
  public Trajectory movedTo(double[] points, double factor, @Nullable Explanation explained) {
    double[] below = new double[points.length];
    double[] above = new double[points.length];
    for (int step = 0; step < points.length; step++) {
      // A bound at zero says that zeros are likely, and moving the point does not change that.
      below[step] =
          lower[step] == 0
              ? Math.min(0, points[step])
              : points[step] - factor * (mean[step] - lower[step]);
      above[step] = points[step] + factor * (upper[step] - mean[step]);
    }
    return new Trajectory(points, below, above, null, null, explained, fallback, stale);
  }
}
