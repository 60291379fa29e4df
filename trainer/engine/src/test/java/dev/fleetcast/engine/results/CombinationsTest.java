package dev.fleetcast.engine.results;

import static dev.fleetcast.engine.results.Drafted.said;
import static dev.fleetcast.engine.results.Drafted.steps;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.fleetcast.engine.Json;
import dev.fleetcast.engine.draft.SeriesDraft;
import dev.fleetcast.engine.draft.Trajectory;
import dev.fleetcast.models.Vote;
import dev.fleetcast.models.learn.XgBoost;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiPredicate;
import java.util.function.IntFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Ensembles, and the weights inside {@code auto}. */
class CombinationsTest {
  private static final String ALL =
      "[\"mean\",\"median\",\"inverse_error\",\"champion\",\"horizon_specialist\",\"nnls\",\"ridge\"]";

  private final Random random = new Random(1);

  /** Every actual is 100; each model's error depends on the series, the window and the step. */
  private interface Miss {
    double of(int series, int window, int step);
  }

  private static List<SeriesDraft> fleet(Miss autoets, Miss theta, Miss thetaVariant) {
    double[][] actuals = Collections.nCopies(4, steps(step -> 100)).toArray(double[][]::new);
    return IntStream.range(0, 300)
        .mapToObj(
            i ->
                Drafted.series(
                    i,
                    actuals,
                    0,
                    Map.of(
                        "autoets",
                        says(autoets, i),
                        "theta",
                        says(theta, i),
                        "theta@b",
                        says(thetaVariant, i))))
        .toList();
  }

  private static IntFunction<Trajectory> says(Miss miss, int series) {
    return w ->
        Double.isNaN(miss.of(series, w, 0))
            ? null
            : said(steps(step -> 100 + miss.of(series, w, step)), 1);
  }

  private static Finisher finisher(List<SeriesDraft> fleet, String strategies, String... more) {
    Stream<String> settings =
        Stream.of(
            "models=[\"autoets\",\"theta\",\"theta@b\"]",
            "ensemble.enabled=true",
            "ensemble.strategies=" + strategies);
    return new Finisher(
        Drafted.config(Stream.concat(settings, Stream.of(more)).toArray(String[]::new)), fleet);
  }

  private static double[] future(Finisher finisher, SeriesDraft series, String strategy) {
    return Drafted.cell(finisher, series, "ensemble_" + strategy).future().point();
  }

  @ParameterizedTest
  @CsvSource({"mean, 103.6667", "median, 102", "inverse_error, 101.8462", "champion, 101"})
  void theSimpleStrategiesFollowTheirFormulas(String strategy, double expected) {
    List<SeriesDraft> fleet = fleet((i, w, s) -> 2, (i, w, s) -> 1, (i, w, s) -> 8);

    assertThat(future(finisher(fleet, ALL), fleet.get(0), strategy))
        .containsOnly(new double[] {expected}, within(1e-4));
  }

  @ParameterizedTest
  @CsvSource({
    "ensemble.top_k=2, 101.5",
    "ensemble.prune_threshold=0.015, 101",
    "ensemble.prune_threshold=0.001, 101",
    "ensemble.variant_policy=primary_only, 105",
    "ensemble.variant_policy=best_per_base_model, 101.5"
  })
  void pruningLeavesMembersOut(String setting, double mean) {
    List<SeriesDraft> fleet = fleet((i, w, s) -> 2, (i, w, s) -> 8, (i, w, s) -> 1);

    assertThat(future(finisher(fleet, "mean", setting), fleet.get(0), "mean"))
        .containsOnly(new double[] {mean}, within(1e-9));
  }

  @Test
  void championsAreBySeriesAndSpecialistsByStep() {
    List<SeriesDraft> bySeries = fleet((i, w, s) -> i % 2 * 5, (i, w, s) -> 4.9, (i, w, s) -> 9);
    List<SeriesDraft> byStep = fleet((i, w, s) -> s, (i, w, s) -> -2.5, (i, w, s) -> 9);

    assertThat(future(finisher(bySeries, ALL), bySeries.get(0), "champion")).containsOnly(100);
    assertThat(future(finisher(bySeries, ALL), bySeries.get(1), "champion")).containsOnly(104.9);
    assertThat(
            future(
                finisher(bySeries, ALL, "ensemble.parsimony_margin=0.05"),
                bySeries.get(1),
                "champion"))
        .containsOnly(105);
    assertThat(future(finisher(byStep, ALL), byStep.get(0), "horizon_specialist"))
        .containsExactly(100, 101, 102, 97.5, 97.5, 97.5);
  }

  @ParameterizedTest
  @ValueSource(strings = {"nnls", "ridge", "xgb"})
  void learnedWeightsBeatTheMeanOfUnequalMembers(String strategy) {
    assumeTrue(!strategy.equals("xgb") || XgBoost.stacker().obstacle().isEmpty());
    List<SeriesDraft> fleet =
        fleet(
            (i, w, s) -> 0.2 * random.nextGaussian(),
            (i, w, s) -> 4 * random.nextGaussian(),
            (i, w, s) -> 3 + random.nextGaussian());
    Finisher finisher = finisher(fleet, "[\"mean\",\"" + strategy + "\"]");
    ToDoubleFunction<String> error =
        name ->
            fleet.stream()
                .flatMapToDouble(series -> Arrays.stream(future(finisher, series, name)))
                .map(point -> Math.abs(point - 100))
                .sum();

    assertThat(error.applyAsDouble(strategy)).isLessThan(error.applyAsDouble("mean") / 3);
  }

  @Test
  void aSeriesThatLacksAMemberGetsWeightsOfItsOwn() {
    List<SeriesDraft> fleet =
        fleet((i, w, s) -> i == 0 ? Double.NaN : 0, (i, w, s) -> 100, (i, w, s) -> 100);

    // Scaling the others' weights up to a sum of 1 would give 200.
    assertThat(future(finisher(fleet, "nnls"), fleet.get(0), "nnls"))
        .containsOnly(new double[] {100}, within(0.01));
  }

  @Test
  void aFoldIsScoredByWeightsThatDidNotSeeIt() {
    List<SeriesDraft> fleet =
        fleet((i, w, s) -> w == 2 ? 50 : 0, (i, w, s) -> w == 2 ? 0 : 1, (i, w, s) -> 9);

    Cell champion = Drafted.cell(finisher(fleet, ALL), fleet.get(0), "ensemble_champion");

    assertThat(champion.folds().get(2).forecast().point()).containsOnly(150);
    assertThat(champion.future().point()).containsOnly(101);
  }

  @Test
  void theLeaderboardCountsOnlyFoldsThatEveryModelHas() {
    List<SeriesDraft> fleet =
        fleet((i, w, s) -> w < 2 || i == 1 ? Double.NaN : 0, (i, w, s) -> 1, (i, w, s) -> 2);
    Finisher finisher = finisher(fleet, "mean");

    assertThat(finisher.sharedFolds(fleet.get(0).frame(), finisher.finish(fleet.get(0))))
        .containsOnlyKeys(2);
    assertThat(finisher.sharedFolds(fleet.get(1).frame(), finisher.finish(fleet.get(1)))).isEmpty();
  }

  /** Member a says 100, which is right, unless the series is one where member b is. */
  private List<SeriesDraft> pools(BiPredicate<Integer, Integer> secondIsRight) {
    List<Vote> votes =
        List.of(
            new Vote("a", 0.5, 1, steps(step -> 100)), new Vote("b", 0.5, 1, steps(step -> 110)));
    Trajectory pool =
        new Trajectory(
            steps(step -> 105),
            steps(step -> 104),
            steps(step -> 106),
            null,
            votes,
            null,
            null,
            null);
    List<SeriesDraft> fleet = new ArrayList<>();
    for (int i = 0; i < 400; i++) {
      double[][] actuals = new double[4][];
      for (int w = 0; w < 4; w++) {
        double centre = secondIsRight.test(i, w) ? 110 : 100;
        actuals[w] = steps(step -> centre + random.nextGaussian());
      }
      fleet.add(Drafted.series(i, actuals, 0, Map.of("auto", w -> pool)));
    }
    return fleet;
  }

  @Test
  void autoFollowsASeriesOwnRecordWhereRecordsLast() {
    List<SeriesDraft> fleet = pools((i, w) -> i % 4 == 0);
    Finisher finisher = new Finisher(Drafted.config(), fleet);
    Cell odd = Drafted.cell(finisher, fleet.get(0), "auto");

    assertThat(odd.folds().get(0).forecast().point()).containsOnly(105);
    assertThat(odd.future().point()[0]).isCloseTo(110, within(0.1));
    assertThat(Json.MAPPER.readTree(odd.draft().provenance().parameters()).get("b").asDouble())
        .isGreaterThan(0.99);
    assertThat(Drafted.cell(finisher, fleet.get(1), "auto").future().point()[0])
        .isCloseTo(100, within(0.1));
  }

  @Test
  void autoFollowsTheFleetWhereTheyAreLuck() {
    List<SeriesDraft> fleet = pools((i, w) -> i == 0 || random.nextInt(4) == 0);

    assertThat(
            Drafted.cell(new Finisher(Drafted.config(), fleet), fleet.get(0), "auto")
                .future()
                .point()[0])
        .isLessThan(101);
  }
}
