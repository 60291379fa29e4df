package dev.fleetcast.models.statespace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.fleetcast.models.Context;
import dev.fleetcast.models.Driver;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecast;
import dev.fleetcast.models.Reference;
import dev.fleetcast.models.Series;
import java.util.List;

/**
 * How near a fit must be to a reference's.
 *
 * @param likelihood the largest difference in log likelihood
 * @param mean the largest difference in a forecast, as a share of the band's reach
 * @param narrower the share by which the band may be narrower
 * @param wider the share by which it may be wider: the references leave out the doubt about a
 *     regression's coefficients
 */
public record Agreement(double likelihood, double mean, double narrower, double wider) {
  /** For fixed parameters and no regression. */
  public static final Agreement EXACT = new Agreement(1e-5, 1e-5, 1e-5, 1e-5);

  private static final int HORIZON = 14;

  /** A reference's monthly series; one that is "priced" has the price as its driver. */
  public static Series series(Reference reference, String name) {
    List<Driver> drivers =
        name.endsWith("priced")
            ? List.of(Driver.future("price", reference.values("price")))
            : List.of();
    return Series.of(reference.values(name), 12).with(new Context(List.of(), drivers, HORIZON, 0));
  }

  /** A family's model at a point that is given, not searched. */
  public static FittedModel fixed(Family family, double[] point, Series history) {
    Sample sample = new Sample(history, new SeasonPlan(history.seasonLength(), List.of()));
    return new FittedStates(List.of(new Fit(family, point, family.solve(sample, point), 0)));
  }

  /** Compares the likelihood, the forecasts and the band. */
  public void check(FittedModel fit, Reference reference, String name) {
    assertThat((Double) fit.parameters().get("log_likelihood"))
        .isCloseTo(reference.value(name + ".log_likelihood"), within(likelihood));
    Forecast forecast = fit.forecast(HORIZON);
    for (int step = 0; step < HORIZON; step++) {
      double reach = reference.values(name + ".reach")[step];
      assertThat(forecast.mean()[step])
          .isCloseTo(reference.values(name + ".mean")[step], within(mean * reach));
      assertThat((forecast.upper()[step] - forecast.lower()[step]) / (2 * reach))
          .isBetween(1 - narrower, 1 + wider);
    }
  }
}
