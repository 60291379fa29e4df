package dev.fleetcast.engine.draft;

import dev.fleetcast.engine.backtest.Fold;
import dev.fleetcast.engine.calendar.Frequency;
import dev.fleetcast.engine.calendar.Grid;
import dev.fleetcast.engine.grid.Gridded;
import java.util.List;
import java.util.function.IntToLongFunction;

/**
 * Where a series lies on the calendar, and what is to be forecast of it.
 *
 * @param origin the time at its grid's index 0
 * @param offset the grid index of its first value
 * @param foldStep the periods between its folds
 * @param minTrain the least history that its folds were allowed
 * @param windows its folds, oldest first, and then the future
 */
public record Frame(
    long origin,
    long offset,
    int length,
    Gridded.Repairs repairs,
    int foldStep,
    int minTrain,
    List<Window> windows) {

  /** How many folds back a window looks for errors. Older ones say little, and cost time. */
  public static final int RECENT_FOLDS = 12;

  /**
   * The position up to which one of its folds may inform another window, in any series.
   *
   * @param foldId the other window's
   * @param planned the run's number of folds
   */
  public int cutoffFor(Window fold, int foldId, int planned) {
    int later = (foldId == Fold.FUTURE ? planned : foldId) - fold.fold().id();
    if (later < 1 || later > RECENT_FOLDS) {
      return 0;
    }
    return foldId == Fold.FUTURE
        ? length
        : (int) Math.min(length, fold.fold().trainTo() + (long) later * foldStep);
  }

  public Frame withWindows(List<Window> others) {
    return new Frame(origin, offset, length, repairs, foldStep, minTrain, others);
  }

  public Window future() {
    return windows.get(windows.size() - 1);
  }

  public List<Window> folds() {
    return windows.subList(0, windows.size() - 1);
  }

  /** The time of each position in the series. */
  public IntToLongFunction times(Frequency frequency) {
    Grid grid = frequency.gridFrom(origin);
    return position -> grid.timeAt(offset + position);
  }
}
