package dev.fleetcast.models.tbats;

import dev.fleetcast.models.CannotFitException;
import dev.fleetcast.models.Description;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.Tune;
import dev.fleetcast.models.season.Decomposition;
import dev.fleetcast.models.season.Seasons;
import dev.fleetcast.models.tbats.Form.Trend;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Trigonometric seasons, a Box-Cox transform, ARMA errors and a trend (De Livera, Hyndman and
 * Snyder, 2011).
 */
public record Tbats(
    @Description("Up to three periods, which need not be whole. Default: the calendar's cycles.")
        @Nullable List<Double> seasonalPeriods,
    @Description("Whether to transform a positive series by a root or a log. Default: try both.")
        @Tune
        @Nullable Boolean useBoxcox,
    @Description("Whether to have a trend. Default: try both.") @Nullable Boolean useTrend,
    @Description("Whether a trend is damped. Default: try both.") @Nullable Boolean useDampedTrend,
    @Description("Whether to try ARMA errors.") @Tune boolean useArmaErrors)
    implements Forecaster {
  /** Every parameter at its default. */
  public static final Tbats DEFAULTS = new Tbats(null, null, null, null, true);

  private static final int MOST_SEASONS = 3;

  /** Checks the periods and the trend. */
  public Tbats {
    if (seasonalPeriods != null) {
      if (seasonalPeriods.size() > MOST_SEASONS
          || !seasonalPeriods.stream().allMatch(period -> period != null && period >= 2)) {
        throw new IllegalArgumentException(
            "seasonal_periods must be up to three numbers of 2 or more, but is " + seasonalPeriods);
      }
      seasonalPeriods = seasonalPeriods.stream().distinct().sorted().toList();
    }
    if (Boolean.FALSE.equals(useTrend) && Boolean.TRUE.equals(useDampedTrend)) {
      throw new IllegalArgumentException("use_damped_trend needs a trend, but use_trend is false");
    }
  }

  @Override
  public FittedModel fit(Series history) {
    Form simplest = new Form(trends().get(0), 0, 0);
    CannotFitException.requirePoints(history, simplest.fewestPoints(), "the simplest form");
    List<Double> periods = periods(history);
    List<Contest> contests = new ArrayList<>();
    for (double lambda : lambdas(history)) {
      Contest contest = new Contest(new Sample(history, periods, lambda));
      contest.race(trends().stream().map(trend -> new Form(trend, 0, 0)).toList());
      if (!contest.fitsSpikes()) {
        contests.add(contest);
      }
    }
    if (contests.isEmpty()) {
      throw unsuitedToBoxCox(history);
    }
    Contest winner = Collections.min(contests, Comparator.comparingDouble(c -> c.best().score()));
    if (useArmaErrors) {
      Trend trend = winner.best().form().trend();
      winner.race(List.of(new Form(trend, 1, 0), new Form(trend, 2, 1)));
    }
    return winner.mixture();
  }

  private List<Double> periods(Series history) {
    if (seasonalPeriods == null) {
      List<Double> held = Seasons.of(history);
      return held.subList(0, Math.min(MOST_SEASONS, held.size()));
    }
    for (double period : seasonalPeriods) {
      long needed = Math.round(2 * Math.rint(period));
      CannotFitException.requirePoints(history, needed, "a season of " + period);
    }
    return seasonalPeriods;
  }

  /** A lambda of 1 leaves the values as they are, and wins ties. */
  private List<Double> lambdas(Series history) {
    boolean positive = Decomposition.suitsRatios(history);
    if (Boolean.TRUE.equals(useBoxcox)) {
      return positive ? List.of(0.5, 0.0) : List.of();
    }
    return useBoxcox == null && positive ? List.of(1.0, 0.5, 0.0) : List.of(1.0);
  }

  private static CannotFitException unsuitedToBoxCox(Series history) {
    return new CannotFitException(
        "needs steady values well above zero for use_boxcox, but has values from "
            + history.minimum()
            + " to "
            + history.maximum());
  }

  /** The simplest first. */
  private List<Trend> trends() {
    if (Boolean.TRUE.equals(useDampedTrend)) {
      return List.of(Trend.DAMPED);
    }
    List<Trend> trends = new ArrayList<>();
    if (!Boolean.TRUE.equals(useTrend)) {
      trends.add(Trend.NONE);
    }
    if (!Boolean.FALSE.equals(useTrend)) {
      trends.add(Trend.STEADY);
      if (useDampedTrend == null) {
        trends.add(Trend.DAMPED);
      }
    }
    return trends;
  }
}
