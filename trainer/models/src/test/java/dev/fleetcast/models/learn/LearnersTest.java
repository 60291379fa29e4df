package dev.fleetcast.models.learn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.fleetcast.models.Bridge;
import dev.fleetcast.models.CannotFitException;
import dev.fleetcast.models.Context;
import dev.fleetcast.models.Driver;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecast;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.Histories;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.Settings;
import dev.fleetcast.models.learn.LagModel.Scaling;
import dev.fleetcast.models.learn.LagModel.Strategy;
import dev.fleetcast.models.learn.LagModel.TrainingMode;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.DoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What the learners promise beyond the contract of every model. */
class LearnersTest {
  private static final int HORIZON = Shops.HORIZON;
  private static final Map<String, Object> GLOBAL = Map.of("trainingMode", TrainingMode.GLOBAL);

  @Retention(RetentionPolicy.RUNTIME)
  @ParameterizedTest
  @MethodSource("learners")
  @interface EveryLearner {}

  static Stream<Named<LagModel>> learners() {
    return Stream.<LagModel>of(
            RegressionLags.DEFAULTS,
            LightGbm.DEFAULTS,
            XgBoost.DEFAULTS,
            RandomForest.DEFAULTS,
            Tribuo.DEFAULTS)
        .map(model -> Named.named(model.getClass().getSimpleName(), Settings.withFewTrees(model)));
  }

  static LagModel runnable(LagModel model, Map<String, Object> changes) {
    assumeTrue(model.obstacle().isEmpty(), () -> model.obstacle().orElseThrow());
    return Settings.with(model, changes);
  }

  private static Forecaster learned(LagModel model, List<Series> fleet) {
    return model.using(model.learn(fleet, 1, 1));
  }

  @EveryLearner
  void aFleetsModelIsTheSameOnAnyNumberOfThreads(LagModel learner) {
    LagModel model =
        runnable(learner, Map.of("trainingMode", TrainingMode.GLOBAL, "maxRows", 1000));
    List<Series> fleet = Shops.fleet(30, 130);

    String alone = model.learn(fleet, 5, 1);

    assertThat(model.learn(fleet, 5, 3)).isEqualTo(alone);
    assertThat(model.learn(fleet, 6, 1)).isNotEqualTo(alone);
  }

  @EveryLearner
  void theSavedTextForecastsAsTheFitDid(LagModel learner) {
    for (Strategy strategy : Strategy.values()) {
      LagModel model = runnable(learner, Map.of("strategy", strategy));
      Series shop = Shops.shop(3, 200);
      FittedModel fit = model.fit(shop);

      Forecaster read = model.using((String) fit.state().get("learned"));

      assertThat(read.fit(shop).forecast(HORIZON))
          .usingRecursiveComparison()
          .isEqualTo(fit.forecast(HORIZON));
    }
  }

  @EveryLearner
  void aConstrainedPriceNeverRaisesAnyStep(LagModel learner) {
    // Dearer days have sold more here, and most of all at middling prices.
    Random random = new Random(3);
    double[] prices = Histories.of(300, t -> 4 + 2 * random.nextDouble());
    double[] sales =
        Histories.of(300, t -> 50 + 9 * Math.sin(2 * prices[t] - 8.6) + random.nextGaussian());
    LagModel model = runnable(learner, GLOBAL);
    for (int monotone : new int[] {-1, 0}) {
      DoubleFunction<Series> priced =
          price -> {
            double[] planned = Histories.of(300 + HORIZON, t -> t < 300 ? prices[t] : price);
            Driver driver = new Driver("price", "price", Driver.Role.FUTURE, 0, monotone, planned);
            return Series.of(sales, 1).with(new Context(List.of(), List.of(driver), HORIZON, 1));
          };
      Forecaster read = learned(model, List.of(priced.apply(5)));
      boolean rose = false;
      for (double price = 3.5; price < 7; price += 0.25) {
        double[] cheaper = read.fit(priced.apply(price)).forecast(HORIZON).mean();
        double[] dearer = read.fit(priced.apply(price + 0.25)).forecast(HORIZON).mean();
        rose |= IntStream.range(0, HORIZON).anyMatch(step -> dearer[step] > cheaper[step] + 1e-9);
      }
      assertThat(rose).isEqualTo(monotone == 0);
    }
  }

  @EveryLearner
  void aTrendGoesOnPastTheValuesThatItTrainedOn(LagModel learner) {
    Random random = new Random(4);
    double[] values = Histories.of(150, t -> -100 + 3 * t + random.nextGaussian());

    double[] mean = runnable(learner, Map.of()).fit(Series.of(values, 1)).forecast(10).mean();

    assertThat(mean[9]).isCloseTo(-100 + 3 * 159, within(10.0));
  }

  @ParameterizedTest
  @EnumSource(Strategy.class)
  void aNewShopBorrowsItsRegionsLiftAndTheFleetsWeek(Strategy strategy) {
    LagModel model =
        runnable(
            LightGbm.DEFAULTS, Map.of("strategy", strategy, "trainingMode", TrainingMode.GLOBAL));
    Forecaster read = learned(model, Shops.fleet(200, 40));

    for (int shop = 0; shop < 2; shop++) {
      FittedModel fit = read.fit(Shops.shop(shop, 3));
      double[] mean = fit.forecast(HORIZON).mean();
      double[] unpromoted = fit.explain(HORIZON).orElseThrow().baseline();

      assertThat(mean[Shops.PROMOTED_STEP] / unpromoted[Shops.PROMOTED_STEP])
          .isCloseTo(Shops.lift(shop), withinPercentage(10));
      // Day 5 of the week is the best, and day 1 the worst.
      assertThat(mean[2] / mean[5])
          .isCloseTo(Shops.usual(0, 5) / Shops.usual(0, 8), withinPercentage(15));
    }
    assertThat(read.fit(Shops.shop(0, 1)).forecast(1).mean()[0])
        .isCloseTo(Shops.usual(0, 1), withinPercentage(30));
  }

  @Test
  void fullSizedBoostersGiveHonestBands() {
    LagModel local =
        runnable(
            LightGbm.DEFAULTS,
            Map.of("minChildSamples", 2, "nEstimators", 100, "learningRate", 0.3));
    Forecaster global = learned(Settings.with(local, GLOBAL), Shops.fleet(40, 120));
    for (Forecaster model : List.of(local, global)) {
      Random random = new Random(6);
      int covered = 0;
      for (int shop = 0; shop < 40; shop++) {
        Forecast forecast = model.fit(Shops.shop(shop, 120)).forecast(HORIZON);
        for (int step = 0; step < HORIZON; step++) {
          double lift = step == Shops.PROMOTED_STEP ? Shops.lift(shop) : 1;
          double actual = Shops.usual(shop, 120 + step) * lift * (1 + 0.1 * random.nextGaussian());
          covered += forecast.lower()[step] <= actual && actual <= forecast.upper()[step] ? 1 : 0;
        }
      }
      assertThat(covered / (40.0 * HORIZON)).isBetween(0.73, 0.9);
    }
  }

  @Test
  void howAGapIsBridgedTeachesNothing() {
    Random random = new Random(7);
    double[] values =
        Histories.of(
            200,
            t ->
                t % 20 > 12 && t < 190 ? Double.NaN : 50 + 5 * Math.sin(t) + random.nextGaussian());
    LagModel model = Settings.with(RegressionLags.DEFAULTS, Map.of("scaling", Scaling.LINEAR));

    double[] line = model.fit(Series.of(values, 0, 200, 1, Bridge.LINEAR)).forecast(5).mean();
    double[] flat =
        model.fit(Series.of(values, 0, 200, 1, Bridge.CARRY_FORWARD)).forecast(5).mean();

    assertThat(line).containsExactly(flat, within(1e-4));
  }

  @ParameterizedTest
  @EnumSource(Strategy.class)
  void lagsCarryWhatTheBaselineCannot(Strategy strategy) {
    double[] values = Histories.of(400, t -> 50 + 10 * Math.sin(t * 2 * Math.PI / 9));
    LagModel model =
        Settings.with(
            RegressionLags.DEFAULTS, Map.of("strategy", strategy, "scaling", Scaling.LINEAR));

    double[] mean = model.fit(Series.of(values, 1)).forecast(4).mean();

    double[] expected = Histories.of(4, step -> 50 + 10 * Math.sin((400 + step) * 2 * Math.PI / 9));
    assertThat(mean).containsExactly(expected, within(0.5));
  }

  @EveryLearner
  void demandThatIsMostlyZeroKeepsMostOfItsVolume(LagModel learner) {
    Random random = new Random(8);
    List<Series> fleet =
        Stream.generate(() -> Series.of(Histories.of(60, t -> random.nextInt(5) == 0 ? 1 : 0), 1))
            .limit(60)
            .toList();
    Forecaster read = learned(runnable(learner, GLOBAL), fleet);

    double mean =
        fleet.stream()
            .mapToDouble(series -> read.fit(series).forecast(1).mean()[0])
            .average()
            .orElseThrow();

    // The mean is 0.2, the median 0, and the mean on a log scale 0.15.
    assertThat(mean).isBetween(0.12, 0.22);
  }

  @Test
  void defaultLagsSuitTheFrequency() {
    Context hourly = new Context(List.of(24.0, 168.0, 8766.0), List.of(), 0, 0);
    double[] values = Histories.sales(1100, 1);

    assertThat(RegressionLags.DEFAULTS.fit(Shops.shop(0, 400)).parameters())
        .containsEntry("lags", "[1, 2, 3, 7, 14, 28]");
    assertThat(RegressionLags.DEFAULTS.fit(Series.of(values, 24).with(hourly)).parameters())
        .containsEntry("lags", "[1, 2, 3, 24, 168]");
  }

  @Test
  void whatCannotWorkIsRefusedWithItsNumbers() {
    LagModel model = Settings.with(RegressionLags.DEFAULTS, Map.of("lags", List.of(1, 52)));

    assertThatThrownBy(() -> model.fit(Shops.shop(0, 52)))
        .hasMessage("needs 53 points for a lag of 52, but has 52");
    assertThatThrownBy(() -> model.learn(Shops.fleet(5, 1), 1, 1))
        .isInstanceOf(CannotFitException.class);
    assertThatThrownBy(() -> Settings.with(model, Map.of("lags", List.of(1, 0))))
        .hasMessageStartingWith("lags must be");
    assertThatThrownBy(
            () -> learned(model, Shops.fleet(2, 90)).fit(Series.of(new double[9], 7)).forecast(1))
        .hasMessageContaining("which this series lacks");
  }
}
