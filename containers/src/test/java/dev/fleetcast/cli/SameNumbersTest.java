package dev.fleetcast.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The fleet's shape, the row order, the JVM and a crash must not change one bit of a forecast. */
class SameNumbersTest {
  private static final String JAVA_HOME = System.getProperty("java.home");
  private static final String MODELS = "--models=auto,holtwinters,naive_drift";
  private static final List<String> ROWS = panel();

  @TempDir static Path shared;
  private static Path source;
  private static List<String> expected;

  private Workspace here;

  private static List<String> panel() {
    Random random = new Random(1);
    List<String> rows = new ArrayList<>();
    for (int id = 0; id < 60; id++) {
      double level = Math.exp(6 * random.nextDouble());
      rows.addAll(
          Workspace.daily(
              "s" + id,
              // A few pass the kernels' block of 256 periods.
              20 + random.nextInt(80) + (id % 12 == 0 ? 270 : 0),
              day -> level * (2 + day % 7 * 0.1 + 0.2 * random.nextGaussian())));
    }
    rows.removeIf(row -> random.nextInt(50) == 0);
    return rows;
  }

  /** A digest of the exact digits of each table, since printed doubles round-trip. */
  private static List<String> results(Workspace workspace) {
    return workspace.query(
        """
        SELECT count(*), md5(string_agg(CAST(t AS VARCHAR), '' ORDER BY t))
        FROM (SELECT * EXCLUDE (run_id, created_at) FROM forecast_predictions) AS t
        UNION ALL SELECT count(*), md5(string_agg(CAST(t AS VARCHAR), '' ORDER BY t))
        FROM (SELECT * EXCLUDE (run_id, created_at) FROM backtest_oof) AS t
        UNION ALL SELECT count(*), md5(string_agg(CAST(t AS VARCHAR), '' ORDER BY t))
        FROM (SELECT * EXCLUDE (run_id, created_at, worker_id, fit_seconds) FROM forecast_metadata) AS t
        UNION ALL SELECT count(*), md5(string_agg(CAST(t AS VARCHAR), '' ORDER BY t))
        FROM (SELECT * EXCLUDE (run_id, created_at) FROM run_leaderboard) AS t
        ORDER BY 1
        """);
  }

  @BeforeAll
  static void runInOneThread() {
    Workspace plain = new Workspace(shared);
    source = plain.panel(ROWS);
    plain.command("run", "--source", source, MODELS, "--threads=1").succeeded();
    expected = results(plain);
    assertThat(expected).hasSize(4).anyMatch(line -> line.startsWith(60 * 3 * 28 + " "));
  }

  @BeforeEach
  void open(@TempDir Path folder) {
    here = new Workspace(folder);
  }

  @Test
  void withShuffledRowsOnTwoThreads() {
    List<String> shuffled = new ArrayList<>(ROWS);
    Collections.shuffle(shuffled, new Random(2));
    here.run(shuffled, MODELS, "--threads=2").succeeded();
    assertThat(results(here)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"2 1 0", "1 0 2", "0 2 1"})
  void withThreeRanksInAnyOrder(String order) {
    for (String rank : order.split(" ")) {
      here.command(
              "train",
              "--source",
              source,
              MODELS,
              "--rank",
              rank,
              "--world-size=3",
              "--set=compute.takeover_seconds=1")
          .succeeded();
    }
    here.command("publish", "--source", source, MODELS).succeeded();
    assertThat(results(here)).isEqualTo(expected);
  }

  @Test
  void withMoreRanksThanSeriesAndOnlyAKey() {
    here.command("prepare", "--source", source, MODELS, "--run-key=weekly").succeeded();
    for (int rank = 63; rank >= 0; rank--) {
      here.command("run", "--run-key=weekly", "--rank", rank, "--world-size=64").succeeded();
    }
    assertThat(results(here)).isEqualTo(expected);
  }

  /** Every JDK in FLEETCAST_TEST_JDKS, a list of homes like PATH, at three vector widths. */
  static Stream<Object[]> machines() {
    Stream<String> homes =
        Stream.concat(
            Stream.of(JAVA_HOME),
            Stream.of(
                System.getenv().getOrDefault("FLEETCAST_TEST_JDKS", "").split(File.pathSeparator)));
    return homes
        .filter(home -> !home.isEmpty())
        .distinct()
        .flatMap(
            home ->
                Stream.of("-XX:MaxVectorSize=64", "-XX:UseAVX=2", "-XX:MaxVectorSize=16")
                    .map(width -> new Object[] {home, width}));
  }

  @ParameterizedTest
  @MethodSource("machines")
  void onAnyJvmAndVectorWidth(String javaHome, String width) throws Exception {
    List<String> options =
        List.of(
            "-XX:+IgnoreUnrecognizedVMOptions",
            width,
            "-Duser.timezone=Pacific/Apia",
            "-Duser.language=tr");
    assertThat(here.start(javaHome, options, "run", "--source", source, MODELS).waitFor()).isZero();
    assertThat(results(here)).isEqualTo(expected);
  }

  @Test
  void afterKillsAtEveryStage() throws Exception {
    Path store = here.folder.resolve("store");
    Path output = here.folder.resolve("out.csv");
    for (String stage :
        List.of(
            "manifest.json",
            "drafts",
            "000001.json",
            "plans",
            "registry/forecast_predictions",
            "ranking.json")) {
      Process run =
          here.start(JAVA_HOME, List.of(), "run", "--source", source, MODELS, "--output", output);
      while (run.isAlive() && !holds(store.toFile(), stage)) {
        Thread.sleep(1);
      }
      run.destroyForcibly().waitFor();
      Workspace.Result seen = here.command("query", "SELECT count(*) FROM v_forecast");
      assertThat(seen.out().lines().skip(2).map(String::strip)).as(stage).isSubsetOf("0", "1680");
      assertThat(Files.exists(output) ? Files.readAllLines(output).size() : 0)
          .as(stage)
          .isIn(0, 5_041);
    }
    here.command("run", "--source", source, MODELS).succeeded();
    assertThat(results(here)).isEqualTo(expected);
  }

  private static boolean holds(File folder, String name) {
    File[] entries = folder.listFiles();
    return folder.toPath().endsWith(name)
        || (entries != null && Stream.of(entries).anyMatch(entry -> holds(entry, name)));
  }
}
