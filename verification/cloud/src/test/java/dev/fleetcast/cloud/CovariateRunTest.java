package dev.fleetcast.cloud;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetcast.doubles.TableSpec;
import dev.fleetcast.local.DuckDb;
import dev.fleetcast.local.LocalRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Covariates give the same forecasts from a table as from a file. */
class CovariateRunTest {
  private static final String COLUMNS =
      "ts_id STRING, ds DATE, y FLOAT64, price FLOAT64, display STRING, heat INT64, sold_out BOOL, secret STRING";

  @RegisterExtension final TestCloud cloud = new TestCloud();
  @TempDir Path folder;

  private static List<List<Object>> rows() {
    Random random = new Random(1);
    List<List<Object>> rows = new ArrayList<>();
    for (int row = 0; row < 3 * 63; row++) {
      int day = row % 63;
      double price = 1 + random.nextDouble();
      boolean displayed = random.nextBoolean();
      Double target =
          day < 60 ? 90 - 20 * price + (displayed ? 30 : 0) + random.nextGaussian() : null;
      rows.add(
          Panels.row(
              "s" + row / 63,
              Panels.START.plusDays(day),
              target,
              price,
              displayed ? "aisle" : null,
              (long) random.nextInt(30),
              day % 20 == 19,
              "x"));
    }
    return rows;
  }

  private String[] arguments(String command, String source, String... more) {
    Stream<String> job =
        Stream.of(
            command,
            "--source=" + source,
            "--models=regression_lags",
            "--set=features={\"exog\": [\"price\", \"display\"], \"past_covariates\": \"heat\", \"censored_col\": \"sold_out\"}");
    return cloud.arguments(Stream.concat(job, Stream.of(more)).toArray(String[]::new));
  }

  private List<List<Object>> forecastsFrom(String source, String store) {
    Command run =
        Command.succeed(
            arguments("run", source, "--horizon=3", "--store=" + folder.resolve(store)));
    assertThat(run.out()).contains("used price, display, heat", "\"secret\"");
    try (DuckDb duck = new DuckDb(1)) {
      return Panels.forecasts(new LocalRegistry(duck, folder.resolve(store).resolve("registry")));
    }
  }

  @Test
  void aTableGivesAFilesForecastsAndItsOtherColumnsStayUnread() throws IOException {
    cloud.services.createTable(TableSpec.table(TestCloud.SOURCE, COLUMNS), rows());
    cloud.settle();
    Path file =
        Files.write(
            folder.resolve("panel.csv"),
            Stream.concat(
                    Stream.of(COLUMNS.replaceAll(" [A-Z0-9]*", "")),
                    rows().stream().map(row -> StringUtils.join(row, ',')))
                .toList());
    assertThat(forecastsFrom(TestCloud.SOURCE, "table"))
        .hasSize(9)
        .isEqualTo(forecastsFrom(file.toString(), "file"));

    Path template = folder.resolve("next.csv");
    Command.succeed(
        arguments(
            "future-rows",
            TestCloud.SOURCE,
            "--horizon=4",
            "--fill=price=2",
            "--fill=display=aisle",
            "--output=" + template));
    assertThat(Files.readAllLines(template))
        .hasSize(4)
        .startsWith("ts_id,ds,y,sold_out,price,display,heat", "s0,2024-03-04,,,2.0,aisle,");

    assertThat(cloud.services.log().statements())
        .isNotEmpty()
        .noneMatch(statement -> statement.sql().contains("secret"));
    assertThat(cloud.readsOf(TestCloud.SOURCE))
        .isNotEmpty()
        .allSatisfy(read -> assertThat(read.fields()).contains("price").doesNotContain("secret"));
  }
}
