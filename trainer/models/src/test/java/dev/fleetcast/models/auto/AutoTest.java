package dev.fleetcast.models.auto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.fleetcast.models.Context;
import dev.fleetcast.models.Driver;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Histories;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.Vote;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AutoTest {
  private static final List<Double> DAILY = List.of(7.0, 365.25);

  private final Random random = new Random(5);

  private static FittedModel fit(
      double[] values, int seasonLength, List<Double> cycles, Driver... drivers) {
    return new Auto()
        .fit(Series.of(values, seasonLength).with(new Context(cycles, List.of(drivers), 14, 1)));
  }

  @Test
  void itsVotesAverageToItsForecast() {
    FittedModel fit = fit(Histories.sales(96, 1), 12, List.of(12.0));
    List<Vote> votes = fit.votes(6);

    assertThat(votes).extracting(Vote::member).contains("autoets", "auto_theta", "shape_and_level");
    assertThat(
            Histories.of(
                6,
                step ->
                    votes.stream().mapToDouble(vote -> vote.weight() * vote.mean()[step]).sum()))
        .containsExactly(fit.forecast(6).mean(), within(1e-9));
    assertThat(fit.parameters().keySet())
        .containsExactlyElementsOf(votes.stream().map(Vote::member).toList());
  }

  @Test
  void sparseDemandGetsAPoolOfItsOwn() {
    FittedModel fit = fit(Histories.of(200, t -> random.nextInt(5) == 0 ? 5 : 0), 7, DAILY);

    assertThat(fit.parameters()).containsOnlyKeys("imapa", "fading_mean");
    assertThat(fit.forecast(3).lower()).containsOnly(0);
  }

  @Test
  void aProductThatWasLaunchedOrPausedIsForecastFromItsSalesSince() {
    double[] launched =
        Histories.of(48, t -> t < 43 ? 0 : t == 43 ? Double.NaN : 500 + 10 * random.nextGaussian());
    double[] paused =
        Histories.of(54, t -> t >= 10 && t < 24 ? 0 : 200 + 10 * t + random.nextGaussian());

    assertThat(fit(launched, 12, List.of(12.0)).forecast(6).mean())
        .containsOnly(new double[] {500}, within(20.0));
    assertThat(fit(paused, 12, List.of(12.0)).forecast(6).mean()[5]).isCloseTo(790, within(20.0));
  }

  @ParameterizedTest
  @ValueSource(ints = {21, 140})
  void aShopThatClosesAtWeekendsIsNotSparse(int days) {
    double[] week =
        fit(Histories.of(days, t -> t % 7 > 4 ? 0 : 50 + random.nextGaussian()), 7, DAILY)
            .forecast(7)
            .mean();

    assertThat(week).containsExactly(new double[] {50, 50, 50, 50, 50, 0, 0}, within(2.0));
  }

  @ParameterizedTest
  @ValueSource(ints = {5, 10, 14, 30})
  void findsASeasonThatTheCalendarDoesNotSuggest(int period) {
    IntToDoubleFunction pattern = t -> t % period == 2 ? 160 : 100;
    FittedModel fit =
        fit(Histories.of(420, t -> pattern.applyAsDouble(t) + random.nextGaussian()), 7, DAILY);

    assertThat(fit.votes(14))
        .filteredOn(vote -> vote.member().equals("found_season_ets"))
        .singleElement()
        .satisfies(
            vote ->
                assertThat(vote.mean()).containsExactly(Histories.of(14, pattern), within(3.0)));
  }

  @ParameterizedTest
  @ValueSource(ints = {65, 90, 110, 150, 220})
  void followsAStrongYearlySeasonInAFewYearsOfWeeks(int weeks) {
    IntToDoubleFunction usual = t -> 300 + 150 * Math.sin(2 * Math.PI * t / 52);

    double[] mean =
        fit(
                Histories.of(weeks, t -> usual.applyAsDouble(t) + 10 * random.nextGaussian()),
                52,
                List.of(52.18))
            .forecast(13)
            .mean();

    assertThat(
            IntStream.range(0, 13)
                .mapToDouble(step -> Math.abs(mean[step] - usual.applyAsDouble(weeks + step)))
                .average()
                .orElseThrow())
        .isLessThan(25);
  }

  @Test
  void findsNoSeasonInRandomWalksOrAgainstTheUsersWord() {
    for (int trial = 0; trial < 100; trial++) {
      double[] walk = Histories.of(40 + 3 * trial, t -> random.nextGaussian());
      Arrays.parallelPrefix(walk, Double::sum);
      assertThat(fit(walk, 7, DAILY).parameters()).doesNotContainKey("found_season_ets");
    }
    assertThat(fit(Histories.of(420, t -> t % 5), 1, DAILY).parameters())
        .doesNotContainKey("found_season_ets");
  }

  @Test
  void aPromotionThatDoublesSalesDoublesAGrowingLevel() {
    double[] promo =
        Histories.of(214, t -> t == 204 || (t < 200 && random.nextInt(6) == 0) ? 1 : 0);
    double[] sales =
        Histories.of(200, t -> (20 + t) * (1 + promo[t]) * (1 + 0.02 * random.nextGaussian()));

    FittedModel fit = fit(sales, 7, DAILY, Driver.future("promo", promo));

    assertThat(fit.parameters()).containsEntry("drivers", "multiply");
    assertThat(fit.forecast(14).mean()[4] / fit.forecast(14).mean()[3]).isCloseTo(2, within(0.1));
  }
}
