package dev.fleetcast.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** New products, which borrow history. */
class ColdStartTest {
  private static final int DAYS = 140;
  private static final String MARKS =
      "SELECT DISTINCT ts_id, cold_start, cold_start_from, n_obs FROM forecast_metadata WHERE cold_start IS NOT NULL ORDER BY 1";

  @TempDir Path folder;

  @Test
  void aSuccessorTakesItsChainsSeasonAndPromotionEffect() {
    Workspace work = new Workspace(folder);
    Shop shop =
        new Shop()
            .addFleet(1, DAYS)
            .add("first", "b", 40, 0, 120)
            .add("second", "b", 40, 120, 137)
            .add("third", "b", 40, 137, DAYS)
            .add("unseen", "b", 40, DAYS, DAYS)
            .changed(
                row ->
                    row.day() == DAYS + 3
                        ? new Shop.Row(row.id(), row.day(), row.sales(), 1, row.heat(), row.brand())
                        : row);
    String out =
        shop.run(
                work,
                "models=regression_lags",
                "features.future_covariates=promo",
                "data.inactive_after=2",
                "features.supersession_map={\"unseen\": \"third\", \"third\": \"second\", \"second\": \"first\"}")
            .succeeded()
            .out();
    assertThat(out).contains("Cold starts: 2,", "Inactive series: 2,");
    assertThat(work.query(MARKS))
        .containsExactly(
            "third predecessor [\"second\",\"first\"] 3",
            "unseen predecessor [\"third\",\"second\",\"first\"] 0");
    for (String id : List.of("third", "unseen")) {
      List<Workspace.Point> points = forecastOf(work, id);
      for (int step = 0; step < Shop.HORIZON; step++) {
        assertThat(points.get(step).yhat())
            .isCloseTo(
                Shop.usual("b", 40, DAYS + step) * (step == 3 ? 1.5 : 1), withinPercentage(12));
      }
    }
  }

  @Test
  void theZerosAfterAPredecessorsEndAreNotBorrowed() {
    Workspace work = new Workspace(folder);
    new Shop()
        .addFleet(1, DAYS)
        .add("old", "a", 40, 0, 100)
        .add("new", "a", 40, DAYS, DAYS)
        .changed(row -> row.id().equals("old") && row.day() >= 100 ? row.with(0, 0) : row)
        .run(
            work,
            "models=autoets",
            "data.grid_policy=fill_zero",
            "features.supersession_map.new=old")
        .succeeded();
    assertThat(forecastOf(work, "new").get(0).yhat()).isCloseTo(42, withinPercentage(15));
  }

  @Test
  void anUnseenProductFollowsItsBrandFromItsLaunchWithABandAsWideAsTheBrand() {
    Workspace work = new Workspace(folder);
    new Shop()
        .add("a1", "a", 50, 0, DAYS)
        .add("a2", "a", 100, 0, DAYS)
        .add("a3", "a", 150, 0, DAYS)
        .add("b1", "b", 900, 0, DAYS)
        .add("young", "a", 10, DAYS - 3, DAYS)
        .add("launch", "b", 1, DAYS + 2, DAYS + 2)
        .add("stranger", "c", 1, DAYS, DAYS)
        .add("unseen", "a", 1, DAYS, DAYS)
        .changed(
            row ->
                row.id().equals("young")
                    ? new Shop.Row("young", row.day(), row.sales(), 0, 0, "d")
                    : row)
        .run(work, "models=autoets", "features.static_covariates=brand", "max_failed_share=0.2")
        .succeeded();
    assertThat(
            work.query(
                "SELECT ts_id, cold_start, json_array_length(cold_start_from) FROM forecast_metadata WHERE cold_start IS NOT NULL ORDER BY 1"))
        .containsExactly("launch peers 1", "unseen peers 3");
    Workspace.Point monday = forecastOf(work, "unseen").get(0);
    assertThat(monday.yhat()).isCloseTo(105, withinPercentage(15));
    assertThat(monday.lower()).isLessThan(75);
    assertThat(monday.upper()).isGreaterThan(125);
    assertThat(forecastOf(work, "unseen").get(5).yhat()).isCloseTo(210, withinPercentage(15));
    assertThat(forecastOf(work, "launch").get(0).date())
        .isEqualTo(Shop.START.plusDays(DAYS + 2).toString());
    assertThat(
            work.query("SELECT error_detail FROM forecast_metadata WHERE ts_id = 'stranger'")
                .get(0))
        .contains("no series can lend");
  }

  @Test
  void aYoungProductKeepsItsOwnLevelAndTakesItsPeersSeason() {
    Workspace work = new Workspace(folder);
    new Shop()
        .addFleet(12, DAYS)
        .add("young", "b", 500, DAYS - 4, DAYS)
        .changed(row -> row.with(row.sales() / (1 + row.promo() / 2.0), row.heat()))
        .run(
            work,
            "models=autoets",
            "features.static_covariates=brand",
            "features.cold_start_periods=28")
        .succeeded();
    assertThat(work.query("SELECT ts_id FROM forecast_metadata WHERE cold_start = 'peers'"))
        .containsExactly("young");
    List<Workspace.Point> points = forecastOf(work, "young");
    assertThat(points.get(0).yhat()).isCloseTo(500, withinPercentage(8));
    assertThat(points.get(1).yhat()).isCloseTo(1000, withinPercentage(8));
  }

  @Test
  void aPromotionAtTheLaunchHasTheEffectThatItHasForThePeers() {
    Workspace work = new Workspace(folder);
    new Shop()
        .addFleet(6, DAYS)
        .add("unseen", "a", 1, DAYS, DAYS)
        .changed(
            row ->
                row.id().equals("unseen") && row.day() == DAYS
                    ? new Shop.Row("unseen", DAYS, row.sales(), 1, row.heat(), "a")
                    : row)
        .run(work, Shop.and(Shop.COVARIATES, "models=regression_lags"))
        .succeeded();
    List<Workspace.Point> points = forecastOf(work, "unseen");
    assertThat(points.get(0).yhat() / points.get(1).yhat()).isCloseTo(1.5, withinPercentage(10));
  }

  @Test
  void anUnseenProductsFutureCovariatesAreNotInvented() {
    Workspace work = new Workspace(folder);
    Shop shop = new Shop().addFleet(2, 40).add("unseen", "a", 1, 40, 40);
    shop.rows().remove(shop.rows().size() - 1);
    shop.run(work, Shop.and(Shop.COVARIATES, "max_failed_share=0.5")).succeeded();
    assertThat(
            work.query("SELECT error_detail FROM forecast_metadata WHERE ts_id = 'unseen'").get(0))
        .contains("no promo for 2024-02-16");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "features.supersession_map={\"s100\": \"s101\", \"s101\": \"s100\"}| back to itself",
        "features.supersession_map={\"s100\": \"s1O1\"}| such as \"s1O1\"",
        "features.supersession_map={\"s100\": null}| no predecessor",
        "features.cold_start_periods=9| no series could lend"
      })
  void refusesWhatCannotBeBorrowed(String setting, String reason) {
    Workspace.Result result = new Shop().addFleet(2, 30).run(new Workspace(folder), setting);
    assertThat(result.exit()).isEqualTo(2);
    assertThat(result.err()).contains(reason);
  }

  private static List<Workspace.Point> forecastOf(Workspace work, String id) {
    return work.forecasts().stream().filter(point -> point.id().equals(id)).toList();
  }
}
