package dev.fleetcast.models.prophet;

import dev.fleetcast.models.CannotFitException;
import dev.fleetcast.models.Description;
import dev.fleetcast.models.Driver;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.Ranges;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.Tune;
import java.util.Set;

/**
 * Taylor and Letham's model (2018) at its posterior mode: a line that may bend at evenly spaced
 * points, with Fourier seasons and drivers. The defaults are the Python package's.
 */
public record Prophet(
    @Description("Whether the trend is a line that may bend, or a constant.") Growth growth,
    @Description("At how many evenly spaced points the trend may bend.") int nChangepoints,
    @Description("The share of the history, from its start, that holds those points.")
        @Tune(min = 0.8, max = 0.95)
        double changepointRange,
    @Description("How freely the trend bends.") @Tune(min = 0.001, max = 0.5, log = true)
        double changepointPriorScale,
    @Description("Whether seasons and drivers add to the trend or multiply it.") @Tune
        Mode seasonalityMode,
    @Description("How large the seasons may be.") @Tune(min = 0.01, max = 10, log = true)
        double seasonalityPriorScale,
    @Description("How large the effects of holidays and other drivers may be.")
        double holidaysPriorScale,
    @Description(
            "The harmonics of the year, or of a season that is not the calendar's; 0 for none.")
        int yearlySeasonality,
    @Description("The harmonics of the week; 0 for none.") int weeklySeasonality,
    @Description("The harmonics of the day; 0 for none.") int dailySeasonality)
    implements Forecaster {
  /** Every parameter at its default. */
  public static final Prophet DEFAULTS =
      new Prophet(Growth.LINEAR, 25, 0.8, 0.05, Mode.ADDITIVE, 10, 10, 10, 3, 4);

  private static final int MOST_CHANGEPOINTS = 200;
  private static final int MOST_HARMONICS = 50;
  private static final double SMALLEST_SCALE = 1e-6;
  private static final double LARGEST_SCALE = 1e6;

  /** The kind of trend. */
  public enum Growth {
    LINEAR,
    FLAT
  }

  /** How seasons and drivers meet the trend. */
  public enum Mode {
    ADDITIVE,
    MULTIPLICATIVE
  }

  /** Checks the parameters. */
  public Prophet {
    if (growth == null || seasonalityMode == null) {
      throw new IllegalArgumentException("growth and seasonality_mode must not be null");
    }
    Ranges.between("n_changepoints", nChangepoints, 0, MOST_CHANGEPOINTS);
    Ranges.between("changepoint_range", changepointRange, 0, 1);
    Ranges.between("changepoint_prior_scale", changepointPriorScale, SMALLEST_SCALE, LARGEST_SCALE);
    Ranges.between("seasonality_prior_scale", seasonalityPriorScale, SMALLEST_SCALE, LARGEST_SCALE);
    Ranges.between("holidays_prior_scale", holidaysPriorScale, SMALLEST_SCALE, LARGEST_SCALE);
    Ranges.between("yearly_seasonality", yearlySeasonality, 0, MOST_HARMONICS);
    Ranges.between("weekly_seasonality", weeklySeasonality, 0, MOST_HARMONICS);
    Ranges.between("daily_seasonality", dailySeasonality, 0, MOST_HARMONICS);
  }

  @Override
  public Set<Driver.Role> takes() {
    return Driver.REGRESSORS;
  }

  @Override
  public FittedModel fit(Series history) {
    CannotFitException.requirePoints(history, 3, "a line and its errors");
    Terms terms = new Terms(this, history);
    return new FittedProphet(terms, new Posterior(this, terms).mode(), terms.design(), 0);
  }
}
