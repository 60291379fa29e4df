package dev.fleetcast.models.learn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.microsoft.ml.lightgbm.SWIGTYPE_p_double;
import com.microsoft.ml.lightgbm.SWIGTYPE_p_float;
import com.microsoft.ml.lightgbm.SWIGTYPE_p_p_void;
import com.microsoft.ml.lightgbm.lightgbmlib;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.Histories;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.Settings;
import dev.fleetcast.models.catalog.Models;
import dev.fleetcast.models.learn.Learner.Column;
import dev.fleetcast.models.learn.Learner.Predictor;
import dev.fleetcast.models.learn.Learner.Rows;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import ml.dmlc.xgboost4j.java.Booster;
import ml.dmlc.xgboost4j.java.DMatrix;
import ml.dmlc.xgboost4j.java.XGBoostError;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Our reading of the libraries' trees, and how the libraries behave in a process. */
class NativeLearnersTest {
  private static final Rows ROWS = rows(3000);

  /** Fits a model in a process of its own: once, or 20,000 times if a second word follows. */
  public static void main(String[] args) throws IOException {
    Series history = Series.of(Histories.sales(30, 1), 1);
    Forecaster named =
        Models.all().stream()
            .filter(entry -> entry.name().equals(args[0]))
            .findFirst()
            .orElseThrow()
            .defaults();
    if (named.obstacle().isPresent()) {
      System.out.println(named.obstacle().orElseThrow());
    } else if (args.length == 1) {
      named.fit(history);
    } else {
      Forecaster tiny =
          Settings.with(named, Map.of("nEstimators", 2, "minChildSamples", 2, "minChildWeight", 1));
      for (int fit = 1; fit <= 20_000; fit++) {
        tiny.fit(history);
        if (fit % 5000 == 0) {
          System.out.println(
              Files.readString(Path.of("/proc/self/status"))
                  .replaceAll("(?s).*VmRSS:\\s*(\\d+).*", "$1"));
        }
      }
    }
  }

  private static Process start(String options, String... args) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--add-modules=jdk.incubator.vector",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC"));
    command.addAll(List.of(options.split("\n", -1)));
    command.addAll(
        List.of("-cp", System.getProperty("java.class.path"), NativeLearnersTest.class.getName()));
    command.addAll(List.of(args));
    return new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD).start();
  }

  private static String output(Process process) throws IOException, InterruptedException {
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(process.waitFor()).isZero();
    return output;
  }

  private static Rows rows(int count) {
    Random random = new Random(1);
    float[] cells = new float[4 * count];
    float[] labels = new float[count];
    for (int i = 0; i < labels.length; i++) {
      cells[4 * i] = (float) random.nextGaussian();
      cells[4 * i + 1] = random.nextInt(70);
      cells[4 * i + 2] = random.nextInt(3) - 1;
      cells[4 * i + 3] = random.nextInt(2);
      labels[i] =
          (float)
              (Math.abs(cells[4 * i]) * cells[4 * i + 2]
                  + Math.sin(cells[4 * i + 1])
                  + cells[4 * i + 3]);
    }
    return new Rows(
        List.of(
            new Column("a", 0, 0),
            new Column("b", 70, 0),
            new Column("c", 0, 0),
            new Column("d", 2, 0)),
        cells,
        labels);
  }

  private static void assertPredicts(
      Learner learner, Predictor trees, IntToDoubleFunction library) {
    Predictor read = learner.read(trees.lines(), ROWS.columns());
    for (int i = 0; i < ROWS.count(); i++) {
      assertThat(trees.predict(ROWS.row(i)))
          .isCloseTo(library.applyAsDouble(i), within(1e-5))
          .isEqualTo(read.predict(ROWS.row(i)));
    }
    float[] unseen = {-0f, 500, 9, 1};
    assertThat(read.predict(unseen)).isEqualTo(trees.predict(unseen));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void weReadLightGbmsTreesAsItDoes(boolean forest) {
    LagModel model =
        LearnersTest.runnable(
            forest ? RandomForest.DEFAULTS : LightGbm.DEFAULTS,
            Map.of("nEstimators", 20, "numLeaves", 64, "minChildSamples", 5));
    LightGbmLearner learner = (LightGbmLearner) model.learner();
    String text = learner.grow(ROWS, 1, 1);
    SWIGTYPE_p_p_void booster = lightgbmlib.new_voidpp();
    lightgbmlib.LGBM_BoosterLoadModelFromString(text, lightgbmlib.new_intp(), booster);
    SWIGTYPE_p_float cells = lightgbmlib.new_floatArray(ROWS.cells().length);
    IntStream.range(0, ROWS.cells().length)
        .forEach(i -> lightgbmlib.floatArray_setitem(cells, i, ROWS.cells()[i]));
    SWIGTYPE_p_double out = lightgbmlib.new_doubleArray(ROWS.count());
    lightgbmlib.LGBM_BoosterPredictForMat(
        lightgbmlib.voidpp_value(booster),
        lightgbmlib.float_to_voidp_ptr(cells),
        0,
        ROWS.count(),
        4,
        1,
        0,
        0,
        0,
        "num_threads=1",
        lightgbmlib.new_int64_tp(),
        out);

    assertPredicts(learner, LightGbmText.parse(text), i -> lightgbmlib.doubleArray_getitem(out, i));
  }

  @Test
  void lightGbmGrowsTheSameTreesWhenItUsesThreads() {
    Learner learner =
        LearnersTest.runnable(LightGbm.DEFAULTS, Map.of("nEstimators", 4, "subsample", 0.8))
            .learner();
    Rows many = rows(LightGbmLearner.ROWS_FOR_THREADS);

    assertThat(learner.train(many, 1, 3).lines())
        .hasSize(4)
        .isEqualTo(learner.train(many, 1, 1).lines());
  }

  @Test
  void weReadXgBoostsTreesAsItDoes() throws XGBoostError {
    XgBoostLearner learner =
        (XgBoostLearner)
            LearnersTest.runnable(
                    XgBoost.DEFAULTS, Map.of("nEstimators", 20, "maxDepth", 6, "learningRate", 0.3))
                .learner();
    DMatrix data = XgBoostLearner.matrix(ROWS);
    Booster booster = learner.grow(data, ROWS, 1);
    float[][] expected = booster.predict(XgBoostLearner.matrix(ROWS));

    assertPredicts(learner, learner.train(ROWS, 1, 1), i -> expected[i][0]);
    assertThat(learner.read(learner.train(ROWS, 1, 1).lines(), ROWS.columns()))
        .isInstanceOf(LeafMasks.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"lightgbm", "xgboost"})
  void processesShareATemporaryFolderQuietlyAndLeaveItEmpty(String model, @TempDir Path folder)
      throws Exception {
    LearnersTest.runnable(LightGbm.DEFAULTS, Map.of());
    String option = "-Djava.io.tmpdir=" + folder;

    for (Process process : List.of(start(option, model), start(option, model))) {
      assertThat(output(process)).isEmpty();
    }
    assertThat(folder).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(strings = {"lightgbm", "xgboost"})
  void aLibraryThatCannotLoadSaysHowToFixIt(String model, @TempDir Path folder) throws Exception {
    assertThat(output(start("-Djava.io.tmpdir=" + folder.resolve("absent"), model)))
        .startsWith("Cannot load")
        .contains("apt-get install libgomp1", "TMPDIR");
  }

  @Test
  void otherModelsLoadNoLibrary() throws Exception {
    List<String> loaded = output(start("-verbose:class", "regression_lags")).lines().toList();

    // This test's own methods name the error.
    assertThat(loaded)
        .anyMatch(line -> line.contains("learn.Ridge "))
        .filteredOn(line -> !line.contains("XGBoostError"))
        .noneMatch(line -> line.matches(".* (org.tribuo|com.oracle|ml.dmlc|com.microsoft)\\..*"));
  }

  @ParameterizedTest
  @Tag("slow")
  @ValueSource(strings = {"lightgbm", "xgboost"})
  void nativeMemoryStaysFlatOverTwentyThousandFits(String model) throws Exception {
    LearnersTest.runnable(LightGbm.DEFAULTS, Map.of());
    assumeTrue(Files.exists(Path.of("/proc/self/status")), "needs Linux");

    List<Long> kilobytes =
        output(start("-Xms48m\n-Xmx48m\n-XX:+AlwaysPreTouch", model, "leak"))
            .lines()
            .map(Long::valueOf)
            .toList();

    // Losing even 100 bytes in each of the last 30,000 boosters would cost more.
    assertThat(kilobytes.get(3) - kilobytes.get(0)).as("%s kB", kilobytes).isLessThan(3000);
  }
}
