package dev.fleetcast.models.structural;

import dev.fleetcast.models.Description;
import dev.fleetcast.models.Driver;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.Ranges;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.Tune;
import dev.fleetcast.models.statespace.Sample;
import dev.fleetcast.models.statespace.SeasonPlan;
import java.util.List;
import java.util.Set;

/** A local linear trend, a season of drifting harmonics, an autoregression, and regressors. */
public record Kalman(
    @Description("The season's harmonics, up to half its length; 0 for no season.")
        @Tune(min = 1, max = 6)
        int harmonics,
    @Description("The order of the autoregression; 0 for none.") @Tune(max = 3) int dimX)
    implements Forecaster {
  /** Every parameter at its default. */
  public static final Kalman DEFAULTS = new Kalman(3, 1);

  private static final int MOST_LAGS = 12;

  /** Checks the orders. */
  public Kalman {
    if (harmonics < 0) {
      throw new IllegalArgumentException("harmonics must be at least 0, but is " + harmonics);
    }
    Ranges.between("dim_x", dimX, 0, MOST_LAGS);
  }

  @Override
  public Set<Driver.Role> takes() {
    return Driver.REGRESSORS;
  }

  @Override
  public FittedModel fit(Series history) {
    SeasonPlan seasons =
        harmonics == 0
            ? new SeasonPlan(1, List.of())
            : SeasonPlan.own(history, Components.LONGEST_SEASON);
    int period = seasons.inState();
    return new Components(new Season.Waves(period, Math.min(harmonics, period / 2)), dimX)
        .fit(new Sample(history, seasons));
  }
}
