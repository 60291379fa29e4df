package dev.fleetcast.engine.fit;

import static java.util.Objects.requireNonNull;

import dev.fleetcast.engine.backtest.Fold;
import dev.fleetcast.engine.draft.Window;
import dev.fleetcast.engine.grid.Gridded;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The histories of one series, each made once for all models. */
final class Trials {
  private final String id;
  private final Gridded.Ready series;
  private final Recipe recipe;
  private final List<History> folds = new ArrayList<>();
  private final History whole;
  private @Nullable History blind;

  /** Leaves out any fold with no known value to train on or to score. */
  Trials(String id, Gridded.Ready series, List<Fold> planned, int horizon, Recipe recipe) {
    this.id = id;
    this.series = series;
    this.recipe = recipe;
    for (Fold fold : planned) {
      History history = History.of(id, series, fold, recipe);
      if (history != null && !Arrays.stream(actuals(fold)).allMatch(Double::isNaN)) {
        folds.add(history);
      }
    }
    whole = requireNonNull(History.of(id, series, Fold.future(series, horizon), recipe));
  }

  /** Oldest first. */
  List<History> folds() {
    return folds;
  }

  History whole() {
    return whole;
  }

  /** The oldest fold's history, asked for the steps of every fold. */
  History blind() {
    if (blind == null) {
      Fold oldest = folds.get(0).fold();
      int end = folds.get(folds.size() - 1).fold().scoreTo();
      Fold all =
          new Fold(oldest.id(), oldest.trainFrom(), oldest.trainTo(), oldest.scoreFrom(), end);
      blind = requireNonNull(History.of(id, series, all, recipe));
    }
    return blind;
  }

  @Nullable History onOldestScale(History later) {
    return later.onScaleOf(folds.get(0), id, recipe);
  }

  /** The folds, and then the future. */
  List<Window> windows() {
    List<Window> windows = new ArrayList<>();
    for (History history : folds) {
      Fit naive = Guard.simplest(history, "");
      Fold fold = history.fold();
      windows.add(
          new Window(
              fold,
              actuals(fold),
              history.traits(),
              naive == null ? null : naive.band(fold).withFallback(null),
              null));
    }
    windows.add(new Window(whole.fold(), new double[0], whole.traits(), null, null));
    return windows;
  }

  private double[] actuals(Fold fold) {
    return Arrays.copyOfRange(series.values(), fold.scoreFrom(), fold.scoreTo());
  }
}
