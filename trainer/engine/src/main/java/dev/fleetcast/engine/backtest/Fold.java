package dev.fleetcast.engine.backtest;

import dev.fleetcast.engine.grid.Gridded;

/**
 * One fold, as positions in its series; each range ends before its second number.
 *
 * @param id 0 for the oldest planned fold, whether or not this series reaches back to it
 */
public record Fold(int id, int trainFrom, int trainTo, int scoreFrom, int scoreTo) {
  /** The id of the forecast that is published. */
  public static final int FUTURE = -1;

  /** The whole of a series, and the periods to publish. */
  public static Fold future(Gridded.Ready series, int horizon) {
    int start = series.values().length + series.lead();
    return new Fold(FUTURE, 0, series.values().length, start, start + horizon);
  }
}
