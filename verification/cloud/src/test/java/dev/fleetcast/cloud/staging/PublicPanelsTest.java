package dev.fleetcast.cloud.staging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.fleetcast.cloud.TestCloud;
import dev.fleetcast.doubles.TableSpec;
import dev.fleetcast.engine.config.RunConfig;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** The comparison of {@link StagingTest} on real sales, from the folder in {@code -Dpanels}. */
@EnabledIfSystemProperty(named = "panels", matches = ".+")
class PublicPanelsTest {
  @TempDir Path stores;

  @Test
  void orangeJuice() throws IOException {
    check(
        "orange_juice_weekly",
        "store STRING, brand STRING, price FLOAT64, deal INT64, feat FLOAT64",
        8,
        44,
        "data.grid_policy=bridge",
        "features.future_covariates=[\"price\",\"deal\"]",
        "features.past_covariates=[\"feat\"]",
        "features.static_covariates=[\"store\",\"brand\"]");
  }

  @Test
  void m5() throws IOException {
    check(
        "m5_small_daily",
        "sell_price FLOAT64, cultural INT64, national INT64, religious INT64, sporting INT64",
        28,
        4,
        "data.trim_leading_zeros=true",
        "features.future_covariates=[\"sell_price\",\"cultural\",\"national\",\"religious\"]",
        "features.past_covariates=[\"sporting\"]");
  }

  /** ZetaSQL's evaluator cannot hold a whole panel, so each few series are a run of their own. */
  private void check(String panel, String covariates, int horizon, int seriesPerRun, String... more)
      throws IOException {
    Map<String, List<List<String>>> series = read(panel, horizon);
    String[] settings =
        Stream.concat(Stream.of("models=[\"timesfm\"]", "data.horizon=" + horizon), Stream.of(more))
            .toArray(String[]::new);
    long compared = 0;
    for (var some : Iterables.partition(series.values(), seriesPerRun)) {
      List<List<String>> rows = some.stream().flatMap(List::stream).toList();
      try (TestCloud cloud = new TestCloud()) {
        cloud.services.createTable(
            TableSpec.table(TestCloud.SOURCE, TestCloud.COLUMNS + ", " + covariates), rows);
        RunConfig config = cloud.config(settings).resolve();
        Path store = Files.createTempDirectory(stores, panel);
        Agreement agreement =
            new Agreement(PreparedRun.of(cloud.clients(config.cloud()), config, store));
        cloud.services.replace(TestCloud.SOURCE, rows.subList(0, rows.size() / 2));
        cloud.settle();
        compared += agreement.check();
        assertThat(agreement.leftOut()).isEmpty();
      }
    }
    System.out.printf("%s: %d series, %d staged rows agree%n", panel, series.size(), compared);
  }

  /** Each series' last rows lose their targets, and so give the future covariates. */
  private static Map<String, List<List<String>>> read(String panel, int horizon)
      throws IOException {
    Path file = Path.of(System.getProperty("panels"), panel + ".csv.gz");
    Map<String, List<List<String>>> series = new TreeMap<>();
    try (var lines =
        new BufferedReader(
            new InputStreamReader(new GZIPInputStream(Files.newInputStream(file)), UTF_8))) {
      lines
          .lines()
          .skip(1)
          .map(line -> Arrays.asList(line.split(",", -1)))
          .forEach(row -> series.computeIfAbsent(row.get(0), id -> new ArrayList<>()).add(row));
    }
    for (List<List<String>> rows : series.values()) {
      rows.forEach(row -> row.replaceAll(cell -> cell.isEmpty() ? null : cell));
      rows.subList(rows.size() - horizon, rows.size()).forEach(row -> row.set(2, null));
    }
    return series;
  }
}
