package dev.fleetcast.models.arima;

import dev.fleetcast.models.Description;
import dev.fleetcast.models.Driver;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.Mixture;
import dev.fleetcast.models.Ranges;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.Tune;
import dev.fleetcast.models.arima.Stepwise.Candidate;
import dev.fleetcast.models.numeric.LevenbergMarquardt;
import dev.fleetcast.models.statespace.Fit;
import dev.fleetcast.models.statespace.FittedStates;
import dev.fleetcast.models.statespace.Sample;
import dev.fleetcast.models.statespace.SeasonPlan;
import dev.fleetcast.models.statespace.Solution;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** A regression with seasonal ARIMA errors: tests choose the differences, and AICc the orders. */
public record AutoArima(
    @Description("The highest order of the autoregression.") @Tune(max = 5) int maxP,
    @Description("The highest order of the moving average.") @Tune(max = 5) int maxQ,
    @Description("The most differences from one period to the next.") @Tune(max = 2) int maxD,
    @Description("The highest order of the seasonal autoregression.") int maxSeasonalP,
    @Description("The highest order of the seasonal moving average.") int maxSeasonalQ,
    @Description("The most differences from one season to the next.") int maxSeasonalD,
    @Description("Whether to model seasons at all.") boolean seasonal,
    @Description("Whether a series that is differenced once may drift.") @Tune boolean allowDrift)
    implements Forecaster {
  /** Every parameter at its default. */
  public static final AutoArima DEFAULTS = new AutoArima(3, 3, 2, 1, 1, 1, true, true);

  /** A mean, a variance, and two more to define AICc. */
  private static final int FEWEST_POINTS = 4;

  /** The orders are chosen on the last so many differences, or seasons if that is more. */
  private static final int WALK_PERIODS = 500;

  private static final int WALK_SEASONS = 30;
  private static final int FINALISTS = 4;
  private static final LevenbergMarquardt SEARCH = new LevenbergMarquardt(3, 1e-3);

  /**
   * With no larger share unknown, the bridged values give nearly the same coefficients, ten times
   * faster. Scores and forecasts skip the gaps in any case.
   */
  private static final double FEW_GAPS = 0.05;

  /** Weights by AICc alone trust the leader too much. */
  private static final double TEMPER = 0.5;

  /** Checks the limits. */
  public AutoArima {
    Ranges.between("max_p", maxP, 0, Sarimax.MOST_LAGS);
    Ranges.between("max_q", maxQ, 0, Sarimax.MOST_LAGS);
    Ranges.between("max_d", maxD, 0, Sarimax.MOST_DIFFERENCES);
    Ranges.between("max_seasonal_p", maxSeasonalP, 0, Sarimax.MOST_SEASONAL_LAGS);
    Ranges.between("max_seasonal_q", maxSeasonalQ, 0, Sarimax.MOST_SEASONAL_LAGS);
    Ranges.between("max_seasonal_d", maxSeasonalD, 0, 1);
  }

  @Override
  public Set<Driver.Role> takes() {
    return Driver.REGRESSORS;
  }

  @Override
  public FittedModel fit(Series history) {
    SeasonPlan seasons =
        seasonal ? SeasonPlan.all(history, Sarimax.LONGEST_SEASON) : new SeasonPlan(1, List.of());
    Sample sample = new Sample(history, seasons);
    sample.require(FEWEST_POINTS, "the simplest ARIMA");
    int period = seasons.inState();
    double[] levels = Pilot.adjustedValues(sample, period);
    boolean hasRoom = sample.knownFrom(period) - sample.regressorCount() >= FEWEST_POINTS;
    List<Fit> fits = new ArrayList<>();
    // Likelihoods cannot compare different differences, so each gets an equal say.
    for (Differences differences :
        Differences.plausible(levels, period, maxD, hasRoom ? maxSeasonalD : 0)) {
      fits.addAll(finalists(sample, levels, differences));
    }
    return new FittedStates(fits);
  }

  /** The best few shapes by exact likelihood, scored so that their weights sum to 1. */
  private List<Fit> finalists(Sample sample, double[] levels, Differences differences) {
    int walked = Math.max(WALK_PERIODS, WALK_SEASONS * differences.period());
    Differenced recent = new Differenced(levels, differences, walked);
    int room = sample.knownFrom(differences.lost()) - sample.regressorCount();
    Stepwise stepwise = new Stepwise(recent, largest(differences), room);
    List<Candidate> ranked = stepwise.walk();
    Differenced whole = new Differenced(levels, differences, levels.length);
    boolean isGappy = sample.knownFrom(0) < (1 - FEW_GAPS) * sample.length();
    List<Fit> fits = new ArrayList<>();
    for (Candidate candidate : ranked.subList(0, Math.min(FINALISTS, ranked.size()))) {
      if (TEMPER * (candidate.score() - ranked.get(0).score()) > Mixture.NEGLIGIBLE) {
        break;
      }
      Shape shape = candidate.shape();
      whole.maximise(shape, candidate.point(), SEARCH);
      double[] point = Arrays.copyOf(candidate.point(), shape.size());
      Solution solution =
          isGappy ? shape.maximise(sample, point, SEARCH, 1) : shape.solve(sample, point);
      double score = solution.deviance() + stepwise.penalty(shape);
      fits.add(new Fit(shape, point, solution, TEMPER * score));
    }
    return normalised(fits);
  }

  private static List<Fit> normalised(List<Fit> fits) {
    Mixture mixture = new Mixture(fits, 1);
    List<Fit> kept = new ArrayList<>();
    for (Fit fit : fits) {
      double share = mixture.share(fit);
      if (share > 0) {
        kept.add(new Fit(fit.family(), fit.point(), fit.solution(), -2 * StrictMath.log(share)));
      }
    }
    return kept;
  }

  private Shape largest(Differences differences) {
    boolean hasSeason = differences.period() > 1;
    return new Shape(
        maxP,
        maxQ,
        hasSeason ? maxSeasonalP : 0,
        hasSeason ? maxSeasonalQ : 0,
        differences.count() == 0 || (differences.count() == 1 && allowDrift),
        differences);
  }
}
