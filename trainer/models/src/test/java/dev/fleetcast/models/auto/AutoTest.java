package dev.fleetcast.models.auto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecast;
import dev.fleetcast.models.Histories;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.ets.AutoEts;
import dev.fleetcast.models.theta.AutoTheta;
import org.junit.jupiter.api.Test;

class AutoTest {
  @Test
  void sharingTheDecompositionChangesNeitherMember() {
    Series history = Series.of(Histories.sales(60, 1), 12);
    Forecast ets = AutoEts.DEFAULTS.fit(history).forecast(6);
    Forecast theta = AutoTheta.DEFAULTS.fit(history).forecast(6);

    FittedModel fit = new Auto().fit(history);

    assertThat(fit.forecast(6).mean())
        .containsExactly(Histories.of(6, i -> (ets.mean()[i] + theta.mean()[i]) / 2), within(1e-9));
    assertThat(fit.parameters()).containsKeys("ets_form", "theta_form");
  }
}
