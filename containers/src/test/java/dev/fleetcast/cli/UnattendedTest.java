package dev.fleetcast.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetcast.cli.Workspace.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What keeps good forecasts in place when nobody is watching. */
class UnattendedTest {
  private static final String SERVED = "SELECT DISTINCT run_id FROM v_forecast";

  private Workspace here;

  @BeforeEach
  void open(@TempDir Path folder) {
    here = new Workspace(folder);
  }

  private static List<String> panel(int series, int days) {
    return IntStream.range(0, series)
        .mapToObj(id -> Workspace.daily("s" + id, days, day -> day % 7 + id))
        .flatMap(List::stream)
        .collect(Collectors.toList());
  }

  private Result fire(List<String> rows) {
    return here.run(rows, "--horizon=2", "--scheduled");
  }

  private void assertRefusedAndUnchanged(List<String> rows, String cause) {
    List<String> served = here.query(SERVED);
    Result refused = fire(rows);
    assertThat(refused.exit()).isEqualTo(2);
    assertThat(refused.err()).contains(cause, "by hand");
    assertThat(here.query(SERVED)).hasSize(1).isEqualTo(served);
  }

  @Test
  void refusesUnchangedTargetsButTakesCorrectedHistory() {
    List<String> rows = panel(4, 30);
    fire(rows).succeeded();
    assertRefusedAndUnchanged(rows, "is stale");
    Collections.reverse(rows);
    rows.add("s0,2024-01-31,");
    assertRefusedAndUnchanged(rows, "is stale");
    assertThat(here.query("SELECT status FROM v_run_summary ORDER BY 1"))
        .containsExactly("COMPLETED", "FAILED");
    rows.set(rows.indexOf("s0,2024-01-01,0"), "s0,2024-01-01,9");
    fire(rows).succeeded();
  }

  @Test
  void refusesAHalfLoadedTableUntilItIsRunByHand() {
    fire(panel(10, 30)).succeeded();
    assertRefusedAndUnchanged(panel(5, 37), "has 5 series, where recent runs had at least 10");
    List<String> newestDayHalfIn = panel(10, 36);
    IntStream.range(0, 5).forEach(id -> newestDayHalfIn.add("s" + id + ",2024-02-06,1"));
    assertRefusedAndUnchanged(newestDayHalfIn, "has 5 series with a value in its newest period");
    fire(panel(9, 37)).succeeded();
    here.run(panel(5, 44), "--horizon=2").succeeded();
    fire(panel(5, 51)).succeeded();
  }

  @Test
  void letsAScheduledTaskBeRetriedAfterItHasPublished() {
    for (int attempt = 0; attempt < 2; attempt++) {
      here.run(panel(2, 30), "--scheduled=true", "--run-key=job-1").succeeded();
    }
    assertThat(here.query("SELECT status FROM v_run_summary")).containsExactly("COMPLETED");
  }

  @Test
  void backfillsAsIfLaterTargetsDidNotExistAndLeavesTheServedRun() {
    String table =
        "SELECT ts_id, forecast_date, yhat, yhat_upper FROM forecast_predictions WHERE forecast_date < '2024-02-01' ORDER BY ALL";
    Workspace then = new Workspace(here.folder.resolve("then"));
    then.run(panel(3, 20), "--horizon=2").succeeded();
    List<String> rows = panel(3, 60);
    rows.add("newcomer,2024-02-29,5");
    here.run(rows, "--horizon=2", "--as-of=").succeeded();
    List<String> served = here.query(SERVED);
    assertThat(here.run(rows, "--horizon=2", "--as-of=2024-01-20").succeeded().out())
        .contains("COMPLETED", "Inactive series: 1", "v_forecast does not show it");
    assertThat(here.query(table)).hasSize(6).isEqualTo(then.query(table));
    assertThat(here.query(SERVED)).isEqualTo(served);
    assertThat(here.run(rows, "--as-of=last week").err()).contains("\"last week\"", "2024-03-31");
  }

  @Test
  void saysWhenARepeatedRunIsNotTheServedOneAndPromotesIt() {
    here.run(panel(2, 30), "--horizon=2").succeeded();
    String first = here.query(SERVED).get(0);
    here.run(panel(2, 30), "--horizon=3").succeeded();
    String second = here.query(SERVED).get(0);
    assertThat(here.run(panel(2, 30), "--horizon=2").succeeded().out())
        .contains("fleetcast promote " + first);
    assertThat(here.command("promote", first).succeeded().out()).contains("now shows " + first);
    assertThat(here.command("withdraw", first).succeeded().out()).contains("now shows " + second);
    assertThat(here.query(SERVED)).containsExactly(second);
  }

  @Test
  void recordsAFailedPipelineAndResumesItsRunUntilTheDeadline() throws IOException {
    String failed =
        "--final-status={\"state\": \"FAILED\", \"error\": {\"message\": \"train died\"}}";
    assertThat(here.command("cleanup", "--run-key=job-1", failed).succeeded().out())
        .contains("Nothing to remove");
    String runId =
        here.command("prepare", "--source", here.panel(panel(2, 30)), "--run-key=job-1")
            .succeeded()
            .out()
            .strip();
    assertThat(here.command("cleanup", "--run-key=job-1", failed).succeeded().out())
        .contains("run --resume " + runId, "Nothing to remove");
    assertThat(here.query("SELECT status, failure_reason FROM v_run_summary"))
        .containsExactly("FAILED The pipeline ended as FAILED. train died");
    here.command("run", "--resume", runId).succeeded();
    assertThat(here.query(SERVED)).containsExactly(runId);
  }

  @Test
  void removesAnAbandonedRunAfterItsDeadlineUnlessAskedForADryRun() throws IOException {
    String runId =
        here.command("prepare", "--source", here.panel(panel(2, 30)), "--run-key=job-1")
            .succeeded()
            .out()
            .strip();
    Path run = here.folder.resolve("store/runs/" + runId);
    Files.writeString(
        run.resolve("manifest.json"),
        Files.readString(run.resolve("manifest.json"))
            .replaceFirst("\"created_at\":\\d+", "\"created_at\":1"));
    assertThat(here.command("run", "--resume", runId).err())
        .contains("could be resumed only until 1970-01-07");
    assertThat(here.command("cleanup").succeeded().out())
        .as("it was started today, so it may be live")
        .contains("Nothing to remove");

    Files.writeString(run.resolve("last-attempt"), "1");
    assertThat(here.command("cleanup", "--dry-run").succeeded().out())
        .startsWith("Would remove the working files of " + runId);
    assertThat(run).exists();
    here.command("cleanup").succeeded();
    assertThat(run).doesNotExist();
    assertThat(here.folder.resolve("store/keys")).isEmptyDirectory();
    assertThat(here.command("run", "--resume", runId).exit()).isEqualTo(2);
  }
}
