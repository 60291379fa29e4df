package dev.fleetcast.models.stl;

import dev.fleetcast.models.Description;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.ets.AutoEts;
import dev.fleetcast.models.season.Decomposition;
import dev.fleetcast.models.season.SeasonalParts;
import dev.fleetcast.models.season.Seasons;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes one or more seasons out by STL, and forecasts the rest by exponential smoothing. */
public record Mstl(
    @Description(
            "The seasons' lengths, such as [24, 168]; one that a series does not hold twice is left"
                + " out. Default: the calendar's.")
        @Nullable List<Integer> periods)
    implements Forecaster {
  /** Every parameter at its default. */
  public static final Mstl DEFAULTS = new Mstl(null);

  private static final int MOST_PERIODS = 8;

  /** Checks and orders the periods. */
  public Mstl {
    if (periods != null) {
      if (periods.size() > MOST_PERIODS || periods.stream().anyMatch(p -> p == null || p < 2)) {
        throw new IllegalArgumentException(
            "periods must be up to %d lengths of 2 or more, but is %s"
                .formatted(MOST_PERIODS, periods));
      }
      periods = periods.stream().distinct().sorted().toList();
    }
  }

  @Override
  public FittedModel fit(Series history) {
    List<Integer> held = periodsFor(history);
    SeasonalParts seasons = new SeasonalParts(history.scaledValues(), held);
    // The season's length still matters: it keeps the trend from chasing what STL left of it.
    Series adjusted = history.part(seasons.adjusted(), seasons.shortestOr(history.seasonLength()));
    FittedModel rest = AutoEts.DEFAULTS.fit(Decomposition.ofAdjusted(adjusted));
    return new Reseasoned(history, seasons, rest, 0);
  }

  private List<Integer> periodsFor(Series history) {
    List<Integer> held = new ArrayList<>();
    if (periods == null) {
      for (double period : Seasons.of(history)) {
        held.add((int) Math.round(period));
      }
    } else {
      held.addAll(periods);
      held.removeIf(period -> period > history.length() / 2);
    }
    return held;
  }
}
