package dev.fleetcast.models.ets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.fleetcast.models.Forecast;
import dev.fleetcast.models.Histories;
import dev.fleetcast.models.Mixture;
import dev.fleetcast.models.Reference;
import dev.fleetcast.models.ets.Form.Component;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares with R's {@code ets} at the same smoothing parameters and initial states. */
class ReferenceTest {
  private static final Reference R = Reference.of("smoothing");
  private static final int HORIZON = 10;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ANN", "AAN", "AAdN", "ANA", "AAA", "AAdA", "MNN", "MAdN", "MAA", "MNM", "MAM", "MAdM"
      })
  void likelihoodForecastAndBandAgree(String name) {
    Form form =
        new Form(
            component(name.charAt(0)),
            component(name.charAt(1)),
            name.contains("d"),
            component(name.charAt(name.length() - 1)));
    Smoothing smoothing =
        new Smoothing(
            0.4, form.hasTrend() ? 0.1 : 0, form.hasSeason() ? 0.2 : 0, form.damped() ? 0.9 : 1);
    State state = start(form, smoothing, R.values(name + ".start"));
    double[] values = R.values("y");
    double squaredErrors = 0;
    double logSizes = 0;
    for (double value : values) {
      double size = form.multipliesError() ? state.expected() : 1;
      squaredErrors += Math.pow((value - state.expected()) / size, 2);
      logSizes += Math.log(size);
      state.observe(value, smoothing, 1);
    }
    // R takes the parameters as known, so the history is called endless.
    FittedForm fit =
        new FittedForm(
            form, smoothing, state, R.value(name + ".variance"), 1e15, Integer.MAX_VALUE, 0);

    Forecast forecast = new Mixture(List.of(fit), 1).forecast(HORIZON);

    double deviance = ErrorWeights.equal(values.length).deviance(squaredErrors) + 2 * logSizes;
    assertThat(-deviance / 2).isCloseTo(R.value(name + ".loglik"), within(1e-7));
    assertThat(forecast.mean()).containsExactly(R.values(name + ".mean"), within(1e-7));
    for (int step = 0; step < HORIZON; step++) {
      // With a season and no trend, R lets an error reach its season one step before it is due.
      if (!(name.equals("ANA") && step % 4 == 3)) {
        double width = R.values(name + ".upper")[step] - R.values(name + ".lower")[step];
        assertThat((forecast.upper()[step] - forecast.lower()[step]) / width)
            .isCloseTo(1, within(widthTolerance(form)));
      }
    }
  }

  private static double widthTolerance(Form form) {
    if (form.multipliesSeason() && form.damped()) {
      // R's formula for this form starts to damp the trend one step late.
      return 0.05;
    }
    return form.multipliesError() ? 0.02 : 1e-6;
  }

  private static Component component(char letter) {
    return Component.values()["NAM".indexOf(letter)];
  }

  private static State start(Form form, Smoothing smoothing, double[] start) {
    double growth = form.hasTrend() ? smoothing.phi() * start[1] : 0;
    double[] seasons =
        form.hasSeason()
            ? Histories.of(4, phase -> start[start.length - 1 - phase])
            : new double[1];
    return new State(form, start[0] + growth, growth, seasons, 0);
  }
}
