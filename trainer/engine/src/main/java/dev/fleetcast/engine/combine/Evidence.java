package dev.fleetcast.engine.combine;

import dev.fleetcast.engine.draft.SeriesDraft;
import dev.fleetcast.engine.draft.Trajectory;
import dev.fleetcast.engine.draft.Window;
import dev.fleetcast.engine.metrics.Errors;
import dev.fleetcast.engine.metrics.Metric;
import dev.fleetcast.engine.summary.Ratio;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What some models said of one series in one fold, as far as it had happened by a later cutoff.
 *
 * @param forecasts one for each member
 * @param known how many of the fold's first steps had happened
 */
record Evidence(Window window, List<Trajectory> forecasts, int known) {

  /** The folds that every member forecast, each cut at the position that the function gives. */
  static List<Evidence> of(SeriesDraft series, List<String> members, ToIntFunction<Window> cutoff) {
    List<Evidence> folds = new ArrayList<>();
    for (int w = 0; w < series.windows().size() - 1; w++) {
      Window window = series.windows().get(w);
      int known = window.stepsKnownAt(cutoff.applyAsInt(window));
      List<Trajectory> forecasts = known == 0 ? List.of() : forecastsOf(series, members, w);
      if (forecasts.size() == members.size()) {
        folds.add(new Evidence(window, forecasts, known));
      }
    }
    return folds;
  }

  /** The forecasts of those members that gave one for a window. */
  static List<Trajectory> forecastsOf(SeriesDraft series, List<String> members, int window) {
    return members.stream()
        .map(series::model)
        .flatMap(
            model -> Stream.ofNullable(model == null ? null : model.trajectories().get(window)))
        .toList();
  }

  /** A member's part in the decision metric over some folds. */
  static Ratio score(List<Evidence> folds, int member, Metric metric) {
    return Ratio.of(metric, folds.stream().map(fold -> fold.errors(member)).toList());
  }

  private Errors errors(int member) {
    Trajectory forecast = forecasts.get(member);
    Errors errors = new Errors(window.history().scales());
    for (int step = 0; step < known; step++) {
      errors.add(
          window.actuals()[step],
          forecast.mean()[step],
          forecast.lower()[step],
          forecast.upper()[step]);
    }
    return errors;
  }

  /** The steps that have an actual. */
  int[] steps() {
    return IntStream.range(0, known)
        .filter(step -> !Double.isNaN(window.actuals()[step]))
        .toArray();
  }

  /** The members' mean absolute error. Measured in it, no series or fold outweighs another. */
  double unit() {
    double sum = 0;
    int[] steps = steps();
    for (Trajectory forecast : forecasts) {
      for (int step : steps) {
        sum +=
            Math.abs(window.actuals()[step] - forecast.mean()[step])
                / (steps.length * forecasts.size());
      }
    }
    return sum;
  }
}
