package dev.fleetcast.models.structural;

import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Reference;
import dev.fleetcast.models.statespace.Agreement;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Agreement with statsmodels' UnobservedComponents, started exactly diffuse. */
class StructuralReferenceTest {
  private static final Reference STATSMODELS = Reference.of("structural");
  private static final Agreement ESTIMATED = new Agreement(0.05, 0.03, 0.03, 0.03);

  @ParameterizedTest
  @ValueSource(strings = {"whole", "gappy"})
  void phasesAtFixedVariances(String series) {
    double[] point = {Math.log(0.5), Math.log(0.01 / 1.5), Math.log(0.1)};
    Components model = new Components(new Season.Phases(12), 0);

    FittedModel fit = Agreement.fixed(model, point, Agreement.series(STATSMODELS, series));

    Agreement.EXACT.check(fit, STATSMODELS, "phases_" + series);
  }

  @ParameterizedTest
  @ValueSource(strings = {"whole", "gappy"})
  void wavesAndAnAutoregressionAtFixedVariances(String series) {
    // The last two are the reflections of the autoregression 0.6, -0.2.
    double[] point = {Math.log(0.5), Math.log(0.01 / 1.5), Math.log(0.1), Math.log(2), -0.5, 0.2};
    Components model = new Components(new Season.Waves(12, 3), 2);

    FittedModel fit = Agreement.fixed(model, point, Agreement.series(STATSMODELS, series));

    Agreement.EXACT.check(fit, STATSMODELS, "waves_" + series);
  }

  @ParameterizedTest
  @ValueSource(strings = {"whole", "gappy", "priced"})
  void ucmAtEstimatedVariances(String series) {
    FittedModel fit = new Ucm().fit(Agreement.series(STATSMODELS, series));

    ESTIMATED.check(fit, STATSMODELS, "ucm_" + series);
  }

  @ParameterizedTest
  @ValueSource(strings = {"whole", "gappy", "priced"})
  void kalmanAtEstimatedVariances(String series) {
    FittedModel fit = Kalman.DEFAULTS.fit(Agreement.series(STATSMODELS, series));

    ESTIMATED.check(fit, STATSMODELS, "kalman_" + series);
  }
}
