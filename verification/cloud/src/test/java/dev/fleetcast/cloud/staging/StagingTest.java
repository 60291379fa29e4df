package dev.fleetcast.cloud.staging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetcast.cloud.TestCloud;
import dev.fleetcast.doubles.TableSpec;
import dev.fleetcast.engine.config.RunConfig;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** ZetaSQL executes the staging SQL, and its rows must be the engine's. */
class StagingTest {
  private static final LocalDateTime START = LocalDateTime.of(2023, 1, 31, 0, 0);

  @RegisterExtension final TestCloud cloud = new TestCloud();
  @TempDir Path store;

  private static LocalDateTime daily(int series, int period) {
    return START.plusDays(period);
  }

  /** Mostly month ends, with some series on the 30th and some on the 15th at noon. */
  private static LocalDateTime monthly(int series, int period) {
    LocalDateTime first =
        series == 2 ? START.minusDays(1) : series == 4 ? START.minusDays(16).plusHours(12) : START;
    return first.plusMonths(period);
  }

  @Test
  void bridgesGapsInsideEachFoldAndIgnoresAWriteAfterTheSnapshot() {
    Agreement agreement =
        prepare(1, StagingTest::daily, "data.freq=D", "data.season_length=4", "backtest.gap=1");
    cloud.services.replace(TestCloud.SOURCE, MessyPanel.rows(2, StagingTest::daily));
    cloud.settle();

    assertThat(agreement.check()).isGreaterThan(500);
    assertThat(agreement.leftOut())
        .containsExactlyInAnyOrder(
            "repeats", "undecided", "off grid", "infinite", "ended", "empty");
  }

  @Test
  void keepsMonthEndsAndTakesTheLastOfRepeats() {
    Agreement agreement =
        prepare(
            3,
            StagingTest::monthly,
            "data.freq=M",
            "data.grid_policy=fill_zero",
            "data.duplicates=last",
            "data.duplicates_order_col=id",
            "data.trim_leading_zeros=true",
            "data.forecast_origin=panel_end",
            "backtest.n_folds=1");

    assertThat(agreement.check()).isGreaterThan(500);
    assertThat(agreement.leftOut()).contains("undecided").doesNotContain("repeats");
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(
      strings = {
        "data.duplicates=sum data.grid_policy=ffill backtest.scheme=sliding backtest.window=6",
        "data.duplicates=mean data.season_length=3 data.as_of=2023-02-14 data.snapshot_mode=copy",
        "data.grid_policy=linear data.inactive_after=3 data.series_limit=12 backtest.short_series=skip",
        "data.grid_policy=strict backtest.enabled=false",
        "data.grid_policy=fill_zero data.duplicates=sum backtest.horizon=4 backtest.step=1"
      })
  void followsEveryRule(String settings) {
    String[] all = ("data.freq=D " + settings).split(" ");
    assertThat(prepare(settings.hashCode(), StagingTest::daily, all).check()).isPositive();
  }

  private Agreement prepare(
      long seed, BiFunction<Integer, Integer, LocalDateTime> clock, String... settings) {
    List<List<Object>> rows = MessyPanel.rows(seed, clock);
    cloud.services.createTable(TableSpec.table(TestCloud.SOURCE, MessyPanel.COLUMNS), rows);
    RunConfig config =
        cloud
            .config(
                Stream.concat(MessyPanel.SETTINGS.stream(), Stream.of(settings))
                    .toArray(String[]::new))
            .resolve();
    return new Agreement(PreparedRun.of(cloud.clients(config.cloud()), config, store));
  }
}
