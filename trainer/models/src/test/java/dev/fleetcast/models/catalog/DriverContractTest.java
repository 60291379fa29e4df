package dev.fleetcast.models.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.fleetcast.models.Context;
import dev.fleetcast.models.Driver;
import dev.fleetcast.models.Explanation;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.Histories;
import dev.fleetcast.models.Series;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What every model that takes future drivers promises. */
class DriverContractTest {
  private static final int LENGTH = 210;
  private static final int HORIZON = 12;
  private static final int PROMOTED_STEP = 4;
  private static final double LIFT = 40;

  private final Random random = new Random(11);
  private final double[] unplanned =
      Histories.of(LENGTH + HORIZON, t -> t < LENGTH && random.nextInt(6) == 0 ? 1 : 0);
  private final double[] planned =
      Histories.of(LENGTH + HORIZON, t -> t == LENGTH + PROMOTED_STEP ? 1 : unplanned[t]);
  private final double[] sales =
      Histories.of(LENGTH, t -> usual(t) + LIFT * planned[t] + random.nextGaussian());

  @Retention(RetentionPolicy.RUNTIME)
  @ParameterizedTest(allowZeroInvocations = true)
  @MethodSource("models")
  @interface EveryModel {}

  static Stream<Named<Forecaster>> models() {
    return ModelContractTest.models()
        .filter(model -> model.getPayload().takes().contains(Driver.Role.FUTURE));
  }

  private static double usual(int t) {
    return 100 + 0.5 * Histories.month(t % 7);
  }

  private FittedModel fit(Forecaster model, Driver... drivers) {
    Context context = new Context(List.of(7.0, 365.25), List.of(drivers), HORIZON, 1);
    return model.fit(Series.of(sales, 7).with(context));
  }

  private static void assertFollowsThePlan(FittedModel fit) {
    double[] expected =
        Histories.of(HORIZON, step -> usual(LENGTH + step) + (step == PROMOTED_STEP ? LIFT : 0));
    assertThat(fit.forecast(HORIZON).mean()).containsExactly(expected, within(LIFT / 4));
  }

  @EveryModel
  void aPromotionMovesItsDayAndNoOther(Forecaster model) {
    FittedModel fit = fit(model, Driver.future("promo", planned));
    double[] with = fit.forecast(HORIZON).mean();
    double[] without = fit(model, Driver.future("promo", unplanned)).forecast(HORIZON).mean();

    assertFollowsThePlan(fit);
    for (int step = 0; step < HORIZON; step++) {
      // A model that feeds on its own forecasts may carry a little into later days.
      assertThat(with[step] - without[step])
          .as("step %d", step)
          .isCloseTo(step == PROMOTED_STEP ? LIFT : 0, within(step < PROMOTED_STEP ? 0 : LIFT / 5));
    }
  }

  @EveryModel
  void theBaselineAndTheAttributionsSumToTheForecast(Forecaster model) {
    double[] price = Histories.of(LENGTH + HORIZON, t -> 5 + random.nextDouble());
    FittedModel fit = fit(model, Driver.future("promo", planned), Driver.future("price", price));

    Explanation explanation = fit.explain(HORIZON).orElseThrow();

    double[] sum = explanation.baseline().clone();
    for (double[] shares : explanation.attributions().values()) {
      for (int step = 0; step < HORIZON; step++) {
        sum[step] += shares[step];
      }
    }
    assertThat(sum).containsExactly(fit.forecast(HORIZON).mean(), within(1e-6));
    assertThat(explanation.attributions().get("promo")[PROMOTED_STEP]).isGreaterThan(LIFT / 2);
  }

  @EveryModel
  void constantOrRepeatedDriversDoNoHarm(Forecaster model) {
    assertFollowsThePlan(
        fit(
            model,
            Driver.future("constant", Histories.of(LENGTH + HORIZON, t -> 0.1)),
            Driver.future("new", Histories.of(LENGTH + HORIZON, t -> t < LENGTH ? 0 : 1000)),
            Driver.future("promo", planned),
            Driver.future("copy", planned),
            Driver.future("price", Histories.of(LENGTH + HORIZON, t -> 9.99 - 2 * planned[t]))));
  }

  @EveryModel
  void aPriceThatBarelyMovedSaysLittleOfALargeCut(Forecaster model) {
    sales[70] += 3;
    double[] price =
        Histories.of(LENGTH + HORIZON, t -> t >= LENGTH ? 2.49 : t == 70 ? 2.98 : 2.99);

    double[] cut =
        fit(model, Driver.future("promo", planned), Driver.future("price", price))
            .forecast(HORIZON)
            .mean();

    assertThat(cut[0]).isCloseTo(usual(LENGTH), within(20.0));
  }
}
