package dev.fleetcast.models.intermittent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecast;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.Histories;
import dev.fleetcast.models.Reference;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.intermittent.Croston.Variant;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class IntermittentTest {
  static Stream<Forecaster> models() {
    return Stream.of(Croston.DEFAULTS, new Croston(0.1, Variant.TSB), new Adida(), new Imapa());
  }

  private static Forecast next(Forecaster model, double... values) {
    return model.fit(Series.of(values, 1)).forecast(1);
  }

  @ParameterizedTest
  @CsvSource({"CLASSIC, croston.mean", "SBA, sba.mean"})
  void crostonAgreesWithR(Variant variant, String key) {
    Reference r = Reference.of("smoothing");
    double[] alphas = r.values("croston.alpha");

    double[] means =
        Histories.of(
            alphas.length,
            i -> next(new Croston(alphas[i], variant), r.values("demand")).mean()[0]);

    assertThat(means).containsExactly(r.values(key), within(1e-9));
  }

  @Test
  void variantsFollowTheirFormulas() {
    // At alpha 0.5 the size ends at 3, the interval at 2.5 and the chance at 0.28125.
    double[] values = {0, 4, 0, 0, 2, 0};

    assertThat(next(new Croston(0.5, Variant.CLASSIC), values).mean()).containsExactly(1.2);
    assertThat(next(new Croston(0.5, Variant.SBA), values).mean()).containsExactly(0.9);
    assertThat(next(new Croston(0.5, Variant.TSB), values).mean()).containsExactly(3 * 0.28125);
  }

  @Test
  void bucketsEndWithTheHistory() {
    // Demand comes every third period on average. The first 9 falls outside the buckets of three.
    double[] values = {9, 0, 0, 6, 0, 0, 6, 0, 0, 0, 0, 0, 6};
    FittedModel fit = new Adida().fit(Series.of(values, 1));

    assertThat(fit.parameters()).containsEntry("bucket", 3);
    // The buckets average 2, 2, 0 and 2, which the smallest alpha suits best.
    assertThat(fit.forecast(1).mean()[0]).isCloseTo(1.8 + 0.1 * 0.2, within(1e-6));
  }

  @Test
  void imapaAveragesTheWidths() {
    double[] values = Histories.of(400, t -> t % 2 == 1 ? 8 : 0);

    // Pairs give 4. Single periods swing about it, and end high.
    double single = 8 * 0.1 / (1 - 0.9 * 0.9);
    assertThat(next(new Imapa(), values).mean()[0]).isCloseTo((4 + single) / 2, within(1e-5));
  }

  @ParameterizedTest
  @MethodSource("models")
  void theUpperBoundIsAPackSizeThatOneInTenPeriodsPasses(Forecaster model) {
    Random random = new Random(1);
    int passed = 0;
    for (int trial = 0; trial < 1000; trial++) {
      double[] values = Histories.of(60, t -> packs(random));
      Forecast forecast = next(model, values);
      assertThat(forecast.lower()[0]).isZero();
      if (forecast.upper()[0] > forecast.mean()[0]) {
        assertThat(forecast.upper()[0] % 6).isZero();
      }
      passed += packs(random) > forecast.upper()[0] ? 1 : 0;
    }

    assertThat(passed).isBetween(60, 130);
  }

  private static double packs(Random random) {
    return random.nextDouble() < 0.4 ? 6 * (1 + random.nextInt(20)) : 0;
  }

  @ParameterizedTest
  @MethodSource("models")
  void frequentReturnsTakeTheBandBelowZero(Forecaster model) {
    Forecast forecast = next(model, Histories.of(60, t -> t % 4 == 0 ? 5 : t % 4 == 2 ? -2 : 0));

    assertThat(forecast.lower()).containsExactly(-2);
    assertThat(forecast.upper()).containsExactly(5);
  }

  @Test
  void aSilenceClosesTheBandOfAllButCroston() {
    double[] values = Histories.of(120, t -> t < 40 && t % 2 == 0 ? 5 : 0);

    assertThat(next(Croston.DEFAULTS, values).upper()).containsExactly(5);
    assertThat(next(new Croston(0.1, Variant.TSB), values).upper()[0]).isBetween(0.0, 0.01);
    assertThat(next(new Imapa(), values).upper()[0]).isBetween(0.0, 0.01);
  }

  @Test
  void advancingKeepsTheBucketAndAlpha() {
    double[] values = Histories.of(90, t -> t < 30 ? (t % 3 == 2 ? 3 : 0) : t);
    FittedModel fit = new Adida().fit(Series.of(Histories.of(30, t -> values[t]), 1));

    FittedModel advanced = fit.advancedTo(Series.of(values, 1)).orElseThrow();

    assertThat(advanced.parameters()).isEqualTo(fit.parameters());
    assertThat(advanced.forecast(1).mean()[0]).isGreaterThan(50);
  }

  @Test
  void refusesAnAlphaOutOfRange() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Croston(0, Variant.SBA))
        .withMessage("alpha must be above 0 and at most 1, but is 0.0");
  }
}
