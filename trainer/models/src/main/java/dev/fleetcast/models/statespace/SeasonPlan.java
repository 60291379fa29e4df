package dev.fleetcast.models.statespace;

import dev.fleetcast.models.Series;
import dev.fleetcast.models.season.Seasons;
import java.util.ArrayList;
import java.util.List;

/**
 * A history's seasons, shared out between a model's states and Fourier terms.
 *
 * @param inState the one that is short enough for states; 1 for none
 * @param inWaves the longer ones
 */
public record SeasonPlan(int inState, List<Double> inWaves) {
  /** Every season that the history holds twice, those of its calendar included. */
  public static SeasonPlan all(Series history, int longestInState) {
    int inState = 1;
    List<Double> inWaves = new ArrayList<>();
    for (double period : Seasons.of(history)) {
      int whole = (int) Math.round(period);
      if (whole <= Math.min(longestInState, history.seasonLength())) {
        inState = whole;
      } else {
        inWaves.add(period);
      }
    }
    return new SeasonPlan(inState, inWaves);
  }

  /** As {@link #all}, but with none longer than the history's season length. */
  public static SeasonPlan own(Series history, int longestInState) {
    SeasonPlan all = all(history, longestInState);
    List<Double> inWaves = new ArrayList<>(all.inWaves);
    inWaves.removeIf(period -> Math.round(period) > history.seasonLength());
    return new SeasonPlan(all.inState, inWaves);
  }
}
