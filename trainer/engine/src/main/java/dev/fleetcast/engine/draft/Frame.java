package dev.fleetcast.engine.draft;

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
