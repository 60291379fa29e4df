package dev.fleetcast.models.season;

import dev.fleetcast.models.Series;
import java.util.ArrayList;
import java.util.List;

/** Chooses the seasons of a model that can have several. */
public final class Seasons {
  private Seasons() {}

  /**
   * The periods that the history holds twice or more, shortest first. They need not be whole: a
   * year of weeks is 52.18. A season length of 1 means none at all, and one that is no cycle of the
   * calendar stands alone, because the user knows better than the calendar.
   */
  public static List<Double> of(Series history) {
    List<Double> periods = new ArrayList<>();
    for (double period : wanted(history)) {
      if (period >= 2 && history.length() / 2 >= Math.round(period)) {
        periods.add(period);
      }
    }
    return periods;
  }

  /** As {@link #of}, however short the history is. */
  public static List<Double> wanted(Series history) {
    int own = history.seasonLength();
    if (own == 1) {
      return List.of();
    }
    for (double cycle : history.context().cycles()) {
      if (Math.round(cycle) == own) {
        return history.context().cycles();
      }
    }
    return List.of((double) own);
  }
}
