package dev.fleetcast.models.learn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.Settings;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.tribuo.regression.rtree.CARTRegressionTrainer;

class TribuoTest {
  private static final Series SHOP = Shops.shop(1, 100);

  private static Tribuo named(String trainer, Map<String, Object> settings) {
    return Settings.with(Tribuo.DEFAULTS, Map.of("trainer", trainer, "settings", settings));
  }

  static Stream<Arguments> trainers() {
    Map<String, Object> tree =
        Map.of("class", "CARTRegressionTrainer", "maxDepth", 3, "fractionFeaturesInSplit", 0.5);
    return Stream.of(
        arguments("CARTRegressionTrainer", Map.of("maxDepth", 3, "impurity", "MeanAbsoluteError")),
        arguments(
            "org.tribuo.regression.slm.ElasticNetCDTrainer", Map.of("alpha", 0.1, "l1Ratio", 0.5)),
        arguments("LARSLassoTrainer", Map.of("maxNumFeatures", 4)),
        arguments(
            "LinearSGDTrainer",
            Map.of(
                "objective",
                "SquaredLoss",
                "optimiser",
                Map.of("class", "AdaGrad", "initialLearningRate", 0.05))),
        arguments(
            "LibSVMRegressionTrainer",
            Map.of(
                "svmType",
                Map.of("class", "SVMRegressionType", "type", "EPSILON_SVR"),
                "kernelType",
                "RBF",
                "gamma",
                0.05)),
        arguments(
            "KNNTrainer",
            Map.of(
                "k",
                9,
                "dist",
                "L2Distance",
                "combiner",
                "AveragingCombiner",
                "neighboursQueryFactory",
                Map.of("class", "NeighboursBruteForceFactory", "distance", "L2Distance"))),
        arguments(
            "RandomForestTrainer",
            Map.of(
                "innerTrainer",
                tree,
                "combiner",
                "AveragingCombiner",
                "numMembers",
                4,
                "seed",
                1)));
  }

  @ParameterizedTest
  @MethodSource("trainers")
  void aNamedTrainerForecastsRepeatablyAndIsOnRecord(String trainer, Map<String, Object> settings) {
    Tribuo model = named(trainer, settings);

    FittedModel fit = model.fit(SHOP);

    double[] mean = fit.forecast(Shops.HORIZON).mean();
    assertThat(mean[0]).isCloseTo(Shops.usual(1, 100), withinPercentage(15));
    assertThat((String) fit.parameters().get("provenance"))
        .contains(trainer)
        .contains(settings.keySet());
    assertThat(model.fit(SHOP).state()).isEqualTo(fit.state());
    assertThat(
            model
                .using((String) fit.state().get("learned"))
                .fit(SHOP)
                .forecast(Shops.HORIZON)
                .mean())
        .isEqualTo(mean);
  }

  @Test
  void aTrainerPassedAsAnObjectEqualsTheNamedOne() {
    Forecaster passed = TribuoLearner.forecaster(new CARTRegressionTrainer(3), Tribuo.DEFAULTS);

    assertThat(passed.fit(SHOP).forecast(5).mean())
        .isEqualTo(
            named("CARTRegressionTrainer", Map.of("maxDepth", 3)).fit(SHOP).forecast(5).mean());
  }

  static Stream<Arguments> mistakes() {
    String tree = "CARTRegressionTrainer";
    return Stream.of(
        arguments("java.lang.StringBuilder", Map.of(), "trainer must name a Trainer"),
        arguments(
            "org.tribuo.regression.RegressionFactory", Map.of(), "trainer must name a Trainer"),
        arguments("AbstractCARTTrainer", Map.of(), "trainer must name a Trainer"),
        arguments(
            "org.tribuo.classification.baseline.DummyClassifierTrainer",
            Map.of("dummyType", "MOST_FREQUENT"),
            "must be a regression trainer"),
        arguments(tree, Map.of("impurity", "AdaGrad"), "must name a RegressorImpurity"),
        arguments(tree, Map.of("impurity", "java.lang.Object"), "must name a RegressorImpurity"),
        arguments(
            tree,
            Map.of("max_depth", 3),
            "settings.max_depth is no option of " + tree + ", which has ["),
        arguments(tree, Map.of("maxDepth", "${user.home}"), "settings.maxDepth must be one int"),
        arguments(tree, Map.of("maxDepth", "deep"), "maxDepth"),
        arguments(tree, Map.of("useRandomSplitPoints", "yes"), "must be one boolean"),
        arguments("ElasticNetCDTrainer", Map.of("alpha", 1), "l1Ratio"));
  }

  @ParameterizedTest
  @MethodSource("mistakes")
  void onlyTrainersAndTheirOptionsCanBeNamed(
      String trainer, Map<String, Object> settings, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> named(trainer, settings))
        .withMessageContaining(message);
  }
}
