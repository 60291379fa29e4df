package dev.fleetcast.models.structural;

import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.numeric.Box;
import dev.fleetcast.models.numeric.LevenbergMarquardt;
import dev.fleetcast.models.statespace.Constant;
import dev.fleetcast.models.statespace.Family;
import dev.fleetcast.models.statespace.Fit;
import dev.fleetcast.models.statespace.FittedStates;
import dev.fleetcast.models.statespace.Polynomials;
import dev.fleetcast.models.statespace.Sample;
import dev.fleetcast.models.statespace.Solution;
import dev.fleetcast.models.statespace.StateSpace;
import dev.fleetcast.models.statespace.Transition;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The sum of a local linear trend, a season, an autoregression and noise. Its point holds the log
 * of each part's variance over the noise's (level, slope, season, autoregression), and then the
 * autoregression's reflection coefficients. The slope's is over the noise's and level's together.
 *
 * @param lags the order of the autoregression; 0 for none
 */
record Components(Season season, int lags) implements Family {
  /** A step of the filter costs the square of the season's length. */
  static final int LONGEST_SEASON = 24;

  private static final int TREND_STATES = 2;
  private static final int SPARE_POINTS = 3;
  private static final double LEAST_LOG_RATIO = -24;
  private static final double MOST_LOG_RATIO = 12;

  /** The log ratios of level, slope and season, for noisy, wandering and smooth series. */
  private static final double[][] STARTS = {{-4, -12, -7}, {0, -7, -4}, {3, -3, -1}};

  private static final double START_REFLECTION = 0.5;
  private static final LevenbergMarquardt SEARCH = new LevenbergMarquardt(25, 2e-5);
  private static final int TURNS = 2;

  /** Finds the variances of the greatest likelihood. */
  FittedModel fit(Sample sample) {
    sample.require(diffuseStates() + lags + SPARE_POINTS, "its states and variances");
    Fit best = climb(sample, -START_REFLECTION);
    if (lags > 0) {
      // The likelihood often has a peak for each sign of the autocorrelation.
      Fit other = climb(sample, START_REFLECTION);
      best = other.score() < best.score() ? other : best;
    }
    return new FittedStates(List.of(best));
  }

  private Fit climb(Sample sample, double reflection) {
    double[] point = start(STARTS[0], reflection);
    double least = Double.POSITIVE_INFINITY;
    for (double[] ratios : STARTS) {
      double[] start = start(ratios, reflection);
      double deviance = solve(sample, start).deviance();
      if (deviance < least) {
        least = deviance;
        point = start;
      }
    }
    Solution solution = maximise(sample, point, SEARCH, TURNS);
    return new Fit(this, point, solution, solution.deviance());
  }

  @Override
  public StateSpace at(double[] point) {
    int first = diffuseStates();
    int size = first + lags;
    Transition transition = new Transition(size);
    double[][] disturbance = new double[size][size];
    double[][] start = new double[size][size];
    transition.set(0, 0, 1);
    transition.set(0, 1, 1);
    transition.set(1, 1, 1);
    disturbance[0][0] = StrictMath.exp(point[0]);
    disturbance[1][1] = slopeRatio(point);
    IntStream.Builder observed = IntStream.builder().add(0);
    if (season.states() > 0) {
      season.addTo(transition, disturbance, observed, TREND_STATES, StrictMath.exp(point[2]));
    }
    if (lags > 0) {
      double variance = StrictMath.exp(point[variances() - 1]);
      double[] polynomial = Polynomials.stable(point, variances(), lags);
      double[] covariances = Polynomials.autocovariances(polynomial, lags);
      observed.add(first);
      disturbance[first][first] = variance;
      for (int i = 0; i < lags; i++) {
        transition.set(first, first + i, -polynomial[i + 1]);
        for (int j = 0; j < lags; j++) {
          start[first + i][first + j] = variance * covariances[Math.abs(i - j)];
        }
      }
      for (int i = first + 1; i < size; i++) {
        transition.set(i, i - 1, 1);
      }
    }
    double[][] diffuse = new double[first][size];
    for (int i = 0; i < first; i++) {
      diffuse[i][i] = 1;
    }
    return new StateSpace(
        transition,
        observed.build().toArray(),
        1,
        disturbance,
        start,
        diffuse,
        season.states() > 0 ? season.period() + 1 : first);
  }

  @Override
  public Box box() {
    Box box = Box.of(variances() + lags, -Polynomials.MOST_REFLECTION, Polynomials.MOST_REFLECTION);
    Arrays.fill(box.lower(), 0, variances(), LEAST_LOG_RATIO);
    Arrays.fill(box.upper(), 0, variances(), MOST_LOG_RATIO);
    // A slope that can turn within a season chases its shape, which ruins long horizons.
    box.upper()[1] = -2 * StrictMath.log(season.period());
    return box;
  }

  @Override
  public boolean isSound(double[] point) {
    return Polynomials.margin(point, variances(), lags) > Polynomials.LEAST_MARGIN;
  }

  @Override
  public Constant constant() {
    return Constant.NONE;
  }

  @Override
  public void describe(double[] point, Map<String, Object> parameters) {
    parameters.put("level_ratio", StrictMath.exp(point[0]));
    parameters.put("slope_ratio", slopeRatio(point));
    if (season.states() > 0) {
      parameters.put("season_length", season.period());
      parameters.put("season_states", season.states());
      parameters.put("season_ratio", StrictMath.exp(point[2]));
    }
    if (lags > 0) {
      parameters.put("ar_ratio", StrictMath.exp(point[variances() - 1]));
      double[] polynomial = Polynomials.stable(point, variances(), lags);
      for (int lag = 1; lag <= lags; lag++) {
        parameters.put("ar" + lag, -polynomial[lag]);
      }
    }
  }

  private static double slopeRatio(double[] point) {
    return StrictMath.exp(point[1]) * (1 + StrictMath.exp(point[0]));
  }

  private int diffuseStates() {
    return TREND_STATES + season.states();
  }

  private int variances() {
    return TREND_STATES + (season.states() > 0 ? 1 : 0) + (lags > 0 ? 1 : 0);
  }

  private double[] start(double[] ratios, double reflection) {
    double[] point = new double[variances() + lags];
    System.arraycopy(ratios, 0, point, 0, season.states() > 0 ? 3 : 2);
    if (lags > 0) {
      point[variances()] = reflection;
    }
    point[1] = box().clamp(1, point[1]);
    return point;
  }
}
