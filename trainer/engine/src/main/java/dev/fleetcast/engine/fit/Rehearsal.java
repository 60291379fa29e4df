package dev.fleetcast.engine.fit;

import dev.fleetcast.engine.backtest.Folds;
import dev.fleetcast.engine.config.BacktestConfig.Scheme;
import dev.fleetcast.engine.draft.Trajectory;
import dev.fleetcast.engine.draft.Window;
import dev.fleetcast.engine.grid.Gridded;
import dev.fleetcast.engine.metrics.Errors;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Some folds of one series, on which many settings are scored, by one thread at a time. */
public final class Rehearsal {
  private final Trials trials;
  private final List<Window> windows;

  public Rehearsal(String id, Gridded.Ready series, Folds folds, Recipe recipe) {
    trials = new Trials(id, series, folds.list(), recipe);
    windows = trials.foldWindows();
  }

  public int folds() {
    return windows.size();
  }

  /** The errors of a model's own forecasts, with the floor of a history that was never negative. */
  public List<Errors> errors(Contender model, Scheme scheme) {
    List<@Nullable Trajectory> made =
        new Backtest(model, trials, new Fit.Wanted(false, false)).run(scheme, false);
    List<Errors> all = new ArrayList<>();
    for (int w = 0; w < windows.size(); w++) {
      Window window = windows.get(w);
      Trajectory forecast = made.get(w);
      double floor = window.history().neverNegative() ? 0 : Double.NEGATIVE_INFINITY;
      Errors errors = new Errors(window.history().scales());
      for (int step = 0; forecast != null && step < window.steps(); step++) {
        errors.add(
            window.actuals()[step],
            Math.max(floor, forecast.mean()[step]),
            Math.max(floor, forecast.lower()[step]),
            Math.max(floor, forecast.upper()[step]));
      }
      all.add(errors);
    }
    return all;
  }
}
