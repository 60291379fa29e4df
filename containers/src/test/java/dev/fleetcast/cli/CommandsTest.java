package dev.fleetcast.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The everyday paths through each command. */
class CommandsTest {
  private static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

  private Workspace here;

  @BeforeEach
  void open(@TempDir Path folder) {
    here = new Workspace(folder);
  }

  @Test
  void runsTheExampleAndSaysWhereItsResultsAre() {
    Path output = here.folder.resolve("out.parquet");
    Workspace.Result run =
        here.command("run", ROOT.resolve("examples/sales.yaml"), "--output", output).succeeded();
    assertThat(run.out())
        .contains(
            "COMPLETED: 10 of 10 series", "Leaderboard, by wape", output.toString(), "v_forecast");
    assertThat(run.err()).contains("frequency D, season length 7", "Trained 10 of 10");
    assertThat(here.query("SELECT model_type FROM run_leaderboard WHERE model_rank = 4"))
        .containsExactly("naive_seasonal");
    assertThat(
            here.query(
                "SELECT count(*) FROM (FROM '" + output + "' INTERSECT FROM forecast_predictions)"))
        .containsExactly("1120");
  }

  @Test
  void keepsATrialOutOfTheServedForecast() {
    assertThat(
            here.command("run", ROOT.resolve("examples/sales.yaml"), "--models=naive_mean")
                .succeeded()
                .out())
        .contains("trial");
    assertThat(here.query("SELECT count(*) FROM v_forecast")).containsExactly("0");
  }

  @Test
  void takesChangedDataForANewRunEvenWithTheSameSizeAndDate() throws IOException {
    Path panel = here.panel(Workspace.daily("a", 9, day -> 1));
    String first = here.command("prepare", "--source", panel).succeeded().out();
    assertThat(here.command("prepare", "--source", panel, "--threads=1").succeeded().out())
        .isEqualTo(first);
    var modified = Files.getLastModifiedTime(panel);
    Files.setLastModifiedTime(here.panel(Workspace.daily("a", 9, day -> 2)), modified);
    assertThat(here.command("prepare", "--source", panel).succeeded().out())
        .startsWith("panel-")
        .isNotEqualTo(first);
  }

  @ParameterizedTest
  @ValueSource(strings = {"in", "in/**/*.csv"})
  void readsAFolderOrGlobByColumnName(String source) {
    here.write("in/a.csv", "ts_id,ds,y\na,2024-01-01,1\na,2024-01-02,2\n");
    here.write("in/more/b.csv", "y,ds,ts_id\n4.5,2024-01-03,a\n");
    here.write("in/.old/a.csv", "ts_id,ds,y\na,2024-01-01,99\n");
    here.write("in/notes.txt", "not data");
    here.command(
            "run", "--source", here.folder + "/" + source, "--models=naive_mean", "--horizon=1")
        .succeeded();
    assertThat(here.query("SELECT run_name, forecast_date, yhat FROM v_forecast"))
        .containsExactly("in 2024-01-04 2.5");
  }

  @Test
  void readsParquetFilesOfUnlikeTypesExactly() throws IOException {
    here.run(Workspace.daily("a", 9, day -> day)).succeeded();
    Path in = Files.createDirectory(here.folder.resolve("in"));
    here.query(
        "COPY (SELECT 7 AS ts_id, DATE '2024-01-01' AS ds, 1 AS y) TO '" + in + "/1.parquet'");
    here.query(
        "COPY (SELECT 2.5 AS y, '7' AS ts_id, TIMESTAMP '2024-01-02' AS ds) TO '"
            + in
            + "/2.parquet'");
    here.command("run", "--source", in, "--models=naive_mean", "--horizon=1").succeeded();
    assertThat(here.query("SELECT ts_id, yhat FROM v_forecast WHERE run_name = 'in'"))
        .containsExactly("7 1.75");

    here.query("COPY (SELECT '7' AS ts_id, DATE '2024-01-03' AS ds) TO '" + in + "/3.parquet'");
    assertThat(here.command("run", "--source", in).err())
        .contains("3.parquet\" has no column \"y\"");
  }

  @Test
  void readsAFileAsASpreadsheetSavesIt() {
    Path file =
        here.write(
            "saved.csv",
            "\uFEFFTS_ID;DS;Y\r\n#1;2024-01;1\r\n\r\n#1;2024-02;NA\r\n#1;2024-03; 3 \r\n;;\r\n");
    here.command("run", "--source", file, "--models=naive_drift", "--horizon=1").succeeded();
    assertThat(here.query("SELECT ts_id, forecast_date, yhat FROM v_forecast"))
        .containsExactly("#1 2024-04-01 4.0");
  }

  @Test
  void keepsTheTimeOfDayAndTakesOffsetsToUtc() {
    here.run(
            List.of(
                "a,2024-03-31T01:00:00+01:00,1",
                "a,2024-03-31T03:00:00+02:00,2",
                "a,2024-03-31T02:00:00Z,3"),
            "--horizon=1")
        .succeeded();
    assertThat(here.query("SELECT forecast_date, forecast_time FROM v_forecast"))
        .containsExactly("2024-03-31 2024-03-31 03:00:00");
  }

  @Test
  void printsControlCharactersInIdsAsText() {
    here.run(Workspace.daily("\u001b[2J'; DROP", 9, day -> day), "--horizon=1").succeeded();
    assertThat(here.query("SELECT ts_id FROM v_forecast")).containsExactly("\\x1b[2J'; DROP");
  }

  @ParameterizedTest
  @CsvSource({"h, h", "W-MON, W", "ME, ME", "QS, QS"})
  void samplesAPanelThatRuns(String freq, String inferred) {
    Path sample = here.folder.resolve("sample.parquet");
    Workspace.execute("sample", "--series=3", "--length=40", "--freq", freq, "--output", sample)
        .succeeded();
    assertThat(here.command("run", "--source", sample, "--horizon=2").succeeded().err())
        .contains("3 series, 120 rows", "frequency " + inferred + ",");
  }

  @Test
  void plansWithoutWriting() throws IOException {
    List<String> rows = Workspace.daily("a", 200, day -> day);
    rows.addAll(Workspace.daily("b", 22, day -> day));
    rows.addAll(Workspace.daily("c", 5, day -> day));
    String plan =
        Workspace.execute(
                "plan",
                "--source",
                here.panel(rows),
                "--horizon=7",
                "--feasibility",
                "--set=data.series_limit=2",
                "--set=compute.workers=4")
            .succeeded()
            .out();
    assertThat(plan)
        .contains(
            "statistical: auto",
            "each of the 4 ranks scans all",
            "2 series, 222 rows",
            "shortest 22",
            "1 series with 3 folds",
            "1 series with 1 fold")
        .doesNotContain("0 folds");
    assertThat(Path.of(".fleetcast")).doesNotExist();
  }

  @Test
  void listsModelsWithTheirParameters() {
    assertThat(Workspace.execute("models").succeeded().out())
        .contains("naive_drift: ", "allow_damped (default true): ");
  }

  @Test
  void shipsTheSchemaThatItGenerates() {
    assertThat(ROOT.resolve("docs/config.schema.json"))
        .as("run: ./fleetcast schema > docs/config.schema.json")
        .hasContent(Workspace.execute("schema").succeeded().out());
  }
}
