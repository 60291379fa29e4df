package dev.fleetcast.engine.fit;

import dev.fleetcast.engine.backtest.Fold;
import dev.fleetcast.engine.draft.Trajectory;
import dev.fleetcast.models.Driver;
import dev.fleetcast.models.Explanation;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecast;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.Vote;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A model that was fitted to a history, and whose forecast passed the {@link Guard}.
 *
 * @param given what the model saw
 * @param all its forecast for every step from the history's end, on the scale that it saw
 */
record Fit(
    History history,
    Series given,
    FittedModel model,
    Forecast all,
    Trajectory.@Nullable Fallback fallback) {

  static Fit of(
      History history, Series given, FittedModel model, Trajectory.@Nullable Fallback fallback) {
    return new Fit(history, given, model, model.forecast(given.context().horizon()), fallback);
  }

  /** Its points and band for a fold's steps, in the target's own units. */
  Trajectory band(Fold fold) {
    double[] mean = restore(all.mean(), fold);
    return Trajectory.of(
            mean,
            widened(restore(all.lower(), fold), mean, -1),
            widened(restore(all.upper(), fold), mean, 1))
        .withFallback(fallback);
  }

  /** One side of a band, allowing for the doubt in any borrowed history. */
  private double[] widened(double[] side, double[] mean, int sign) {
    Loan loan = history.loan();
    if (loan == null || loan.doubt() == 0) {
      return side;
    }
    return IntStream.range(0, side.length)
        .mapToDouble(
            step -> mean[step] + sign * StrictMath.hypot(side[step] - mean[step], loan.doubt()))
        .toArray();
  }

  /** The same with what else the model has to say. */
  Trajectory trajectory(Fold fold, Wanted wanted) {
    Trajectory band = band(fold);
    int steps = all.mean().length;
    List<Vote> votes = new ArrayList<>();
    for (Vote vote : wanted.votes() ? model.votes(steps) : List.<Vote>of()) {
      votes.add(vote.withMean(restore(vote.mean(), fold)));
    }
    Explanation explanation =
        wanted.explanation() ? restore(model.explain(steps).orElse(null), fold) : null;
    return new Trajectory(
        band.mean(),
        band.lower(),
        band.upper(),
        null,
        votes.size() > 1 ? votes : null,
        explanation,
        fallback,
        null);
  }

  /** Which of a trajectory's optional parts to work out. */
  record Wanted(boolean votes, boolean explanation) {}

  /**
   * The covariates that could move its forecast. A series cannot teach the effect of one that never
   * changed, but a fleet can.
   */
  List<String> covariates(boolean learnedFromFleet) {
    if (given.context().drivers().isEmpty()) {
      return List.of();
    }
    return given.context().drivers().stream()
        .filter(
            driver -> driver.role() != Driver.Role.CLOCK && (learnedFromFleet || varies(driver)))
        .map(Driver::source)
        .distinct()
        .toList();
  }

  private boolean varies(Driver driver) {
    return IntStream.range(1, given.length()).anyMatch(t -> driver.value(t) != driver.value(0));
  }

  private double[] restore(double[] output, Fold fold) {
    return history
        .cleaned()
        .restore(output, fold.scoreFrom() - history.end(), fold.scoreTo() - history.end());
  }

  private @Nullable Explanation restore(@Nullable Explanation explanation, Fold fold) {
    return explanation == null
        ? null
        : history
            .cleaned()
            .restore(explanation, fold.scoreFrom() - history.end(), fold.scoreTo() - history.end());
  }
}
