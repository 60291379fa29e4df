package dev.fleetcast.engine.fit;

import static java.util.Objects.requireNonNull;

import dev.fleetcast.engine.backtest.Fold;
import dev.fleetcast.engine.draft.Window;
import dev.fleetcast.engine.grid.Gridded;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The histories of one series' folds, each made once for all models. */
final class Trials {
  private final String id;
  private final Gridded.Ready series;
  private final Recipe recipe;
  private final List<History> folds = new ArrayList<>();
  private @Nullable History blind;

  /** Leaves out any fold with no known value to train on or to score. */
  Trials(String id, Gridded.Ready series, List<Fold> planned, Recipe recipe) {
    this.id = id;
    this.series = series;
    this.recipe = recipe;
    for (Fold fold : planned) {
      History history = History.of(id, series, fold, recipe);
      if (history != null && !Arrays.stream(actuals(fold)).allMatch(Double::isNaN)) {
        folds.add(history);
      }
    }
  }

  /** Oldest first. */
  List<History> folds() {
    return folds;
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
    // A frozen model needs the same start, and the same values since, which loans do not keep.
    if (folds.get(0).loan() != null && !startsAlike(folds.get(0), later)) {
      return null;
    }
    return later.onScaleOf(folds.get(0), id, recipe);
  }

  private static boolean startsAlike(History oldest, History later) {
    return oldest.timeAt(0) == later.timeAt(0) && oldest.plain().value(0) == later.plain().value(0);
  }

  List<Window> foldWindows() {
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
              series.covariates().limits(fold.scoreFrom(), fold.scoreTo())));
    }
    return windows;
  }

  private double[] actuals(Fold fold) {
    return Arrays.copyOfRange(series.values(), fold.scoreFrom(), fold.scoreTo());
  }
}
