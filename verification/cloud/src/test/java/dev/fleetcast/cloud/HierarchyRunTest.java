package dev.fleetcast.cloud;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetcast.doubles.TableSpec;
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

/** A hierarchy gives the same rows from a table as from a file. */
class HierarchyRunTest {
  private static final String COLUMNS =
      "ts_id STRING, ds DATE, y FLOAT64, region STRING, store INT64";
  private static final List<String> SETTINGS =
      List.of(
          "models=theta",
          "data.horizon=4",
          "hierarchy={\"enabled\": true, \"levels\": [[\"region\"], [\"store\"]]}");

  @RegisterExtension final TestCloud cloud = new TestCloud();

  @Test
  void groupsByTextAndWholeNumbers(@TempDir Path folder) throws IOException {
    Random random = new Random(1);
    List<List<Object>> rows = new ArrayList<>();
    for (int row = 0; row < 6 * 30; row++) {
      int id = row / 30;
      rows.add(
          Panels.row(
              "s" + id,
              Panels.START.plusDays(row % 30),
              20 + random.nextGaussian(),
              id < 4 ? "NA" : null,
              (long) id % 3));
    }
    cloud.services.createTable(TableSpec.table(TestCloud.SOURCE, COLUMNS), rows);
    cloud.settle();
    Command.succeed(
        cloud.arguments(
            Stream.concat(
                    Stream.of("run", "--source=" + TestCloud.SOURCE),
                    SETTINGS.stream().map(setting -> "--set=" + setting))
                .toArray(String[]::new)));
    Path file =
        Files.write(
            folder.resolve("panel.csv"),
            Stream.concat(
                    Stream.of("ts_id,ds,y,region,store"),
                    rows.stream().map(row -> StringUtils.join(row, ',')))
                .toList());
    PublishedRows.of(cloud.services)
        .assertSameAs(PublishedRows.ofFileRun(file, folder.resolve("store"), SETTINGS));
    assertThat(cloud.services.rows(TestCloud.REGISTRY + ".forecast_metadata").column("ts_id"))
        .contains("__total__", "region=NA", "region=", "store=2");
    assertThat(cloud.services.rows(TestCloud.REGISTRY + ".run_level_scores").values())
        .hasSize(4 * 4);
  }
}
