package dev.fleetcast.cloud;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetcast.doubles.CloudDouble;
import dev.fleetcast.engine.source.Snapshot;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Clean-up and resuming, on a source that a run copies. */
class CleanupTest {
  @RegisterExtension final TestCloud cloud = new TestCloud();

  private String prepare(String key) {
    return Command.succeed(
            cloud.arguments(
                "prepare",
                "--source",
                TestCloud.SOURCE,
                "--horizon=1",
                "--models=naive_mean",
                "--set=data.snapshot_mode=copy",
                "--run-key",
                key))
        .out()
        .strip();
  }

  private static List<List<Object>> days(double value) {
    return IntStream.range(1, 10)
        .mapToObj(day -> List.<Object>of("a", LocalDate.of(2024, 1, day), value))
        .toList();
  }

  @Test
  void keepsAFailedRunsCopyForResumingAndRemovesAPublishedOnes() {
    cloud.createSource(days(1));
    String runId = prepare("job-1");
    String failed = "--final-status={\"state\": \"FAILED\"}";
    Command.succeed(cloud.arguments("cleanup", "--run-key=job-1", failed));
    assertThat(cloud.services.tableNames("forecasts_staging")).hasSize(1);

    cloud.services.replace(TestCloud.SOURCE, days(2));
    cloud.settle();
    Command.succeed(cloud.arguments("run", "--resume", runId));
    assertThat(cloud.registry().rows("SELECT CAST(yhat AS INT64) FROM v_forecast"))
        .containsExactly(List.of("1"));

    assertThat(Command.succeed(cloud.arguments("cleanup")).out())
        .contains("Removed the source's copy");
    assertThat(cloud.services.tableNames("forecasts_staging")).isEmpty();
    Command.succeed(cloud.arguments("publish", "--run-key=job-1"));
  }

  @Test
  void leavesATableThatLacksOurLabel() {
    cloud.createSource(days(1));
    cloud
        .source()
        .release(new Snapshot("v", 0, "anyone", CloudDouble.PROJECT + "." + TestCloud.SOURCE));
    assertThat(cloud.services.tableNames("sales")).hasSize(1);
  }
}
