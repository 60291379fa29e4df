package dev.fleetcast.engine.results;

import static dev.fleetcast.engine.results.Drafted.HORIZON;
import static dev.fleetcast.engine.results.Drafted.said;
import static dev.fleetcast.engine.results.Drafted.steps;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.fleetcast.engine.Json;
import dev.fleetcast.engine.config.OutputConfig;
import dev.fleetcast.engine.draft.SeriesDraft;
import dev.fleetcast.engine.draft.Trajectory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CalibrationTest {
  private final Random random = new Random(1);
  private final List<SeriesDraft> fleet = new ArrayList<>();
  private final List<double[]> futures = new ArrayList<>();

  private void add(int folds, double zeroShare, Trajectory forecast, IntToDoubleFunction actual) {
    double[][] actuals = new double[folds + 1][];
    Arrays.setAll(actuals, w -> steps(actual));
    futures.add(actuals[folds]);
    fleet.add(Drafted.series(fleet.size(), actuals, zeroShare, Map.of("auto", w -> forecast)));
  }

  private List<Cell> finish(String... settings) {
    Finisher finisher = new Finisher(Drafted.config(settings), fleet);
    return fleet.stream().map(series -> Drafted.cell(finisher, series, "auto")).toList();
  }

  /** The share of future actuals at or below a published quantile. */
  private double below(
      List<Cell> cells, IntStream series, int step, Function<Shipped, double[]> quantile) {
    return series
        .mapToDouble(
            i -> futures.get(i)[step] <= quantile.apply(cells.get(i).future())[step] ? 1 : 0)
        .average()
        .orElseThrow();
  }

  private double coverage(List<Cell> cells, int from, int to, int step) {
    return below(cells, IntStream.range(from, to), step, Shipped::upper)
        - below(cells, IntStream.range(from, to), step, Shipped::lower);
  }

  @ParameterizedTest
  @CsvSource({"conformal, 1", "aci, 1", "aci_normalized, 1", "conformal, NaN"})
  void aBandThatIsWrongOrMissingComesToCoverFourFifthsAtEachStep(String method, double reach) {
    for (int i = 0; i < 2_000; i++) {
      add(3, 0, said(steps(step -> 100), reach), step -> 100 + (1 + step) * random.nextGaussian());
    }

    List<Cell> cells = finish("output.calibration_method=" + method);

    for (int step : new int[] {0, 2, 4}) {
      assertThat(coverage(cells, 0, 2_000, step)).isCloseTo(0.8, within(0.04));
    }
    assertThat(cells.get(0).calibration()).isEqualTo("oof-per-step");
  }

  @Test
  void aSeriesKeepsItsOwnRecordWhereRecordsLast() {
    for (int i = 0; i < 2_000; i++) {
      double noise = i < 1_000 ? 0.3 : 2;
      add(3, 0, said(steps(step -> 100), 1), step -> 100 + noise * random.nextGaussian());
    }

    List<Cell> cells = finish();

    assertThat(coverage(cells, 0, 1_000, 3)).isCloseTo(0.8, within(0.06));
    assertThat(coverage(cells, 1_000, 2_000, 3)).isCloseTo(0.8, within(0.06));
  }

  @Test
  void theAdaptiveLevelWidensASeriesThatKeepsMissing() {
    for (int i = 0; i < 200; i++) {
      double noise = i == 0 ? 50 : 1;
      add(3, 0, said(steps(step -> 1_000), 1), step -> 1_000 + noise * random.nextGaussian());
    }

    assertThat(
            finish("output.calibration_method=aci_normalized").get(0).future().upper()[0] - 1_000)
        .isGreaterThan(1.2 * (finish().get(0).future().upper()[0] - 1_000));
  }

  @Test
  void quantilesHoldTheirSharesAndTheServiceLevelIsPublished() {
    for (int i = 0; i < 2_000; i++) {
      add(3, 0, said(steps(step -> 100), 1), step -> 100 + 5 * random.nextGaussian());
    }

    List<Cell> cells =
        finish(
            "output.quantiles=[0.975,0.3,0.5]", "output.underage_cost=3", "output.overage_cost=1");

    assertThat(cells.get(0).future().quantiles().keySet()).containsExactly("0.3", "0.5", "0.975");
    for (String level : List.of("0.3", "0.5", "0.975")) {
      assertThat(
              below(cells, IntStream.range(0, 2_000), 1, shipped -> shipped.quantiles().get(level)))
          .isCloseTo(Double.parseDouble(level), within(0.03));
    }
    assertThat(below(cells, IntStream.range(0, 2_000), 1, Shipped::point))
        .isCloseTo(0.75, within(0.03));
  }

  @Property(seed = "2", tries = 40)
  void quantilesNeverCrossOrPassTheBounds(
      @ForAll long seed,
      @ForAll @IntRange(min = 1, max = 30) int size,
      @ForAll OutputConfig.Rounding rounding,
      @ForAll OutputConfig.CalibrationMethod method) {
    Random noise = new Random(seed);
    fleet.clear();
    for (int i = 0; i < size; i++) {
      add(
          3,
          noise.nextDouble(),
          said(steps(step -> 8 * noise.nextDouble() - 2), noise.nextInt(3)),
          step -> Math.exp(2 * noise.nextGaussian()));
    }

    for (Cell cell :
        finish(
            "output.quantiles=[0.001,0.1,0.45,0.5,0.9,0.999]",
            "output.cap=7.5",
            "output.integer_rounding=" + Json.name(rounding),
            "output.calibration_method=" + Json.name(method))) {
      for (int step = 0; step < HORIZON; step++) {
        int at = step;
        Shipped future = cell.future();
        assertThat(future.quantiles().values().stream().map(values -> values[at]).toList())
            .isSorted()
            .allMatch(
                value ->
                    value >= 0
                        && value <= 7.5
                        && (rounding == OutputConfig.Rounding.NONE || value % 1 == 0));
        assertThat(future.point()[step]).isBetween(future.lower()[step], future.upper()[step]);
      }
    }
  }

  @Test
  void sparseDemandKeepsALowerBoundOfExactlyZero() {
    for (int i = 0; i < 500; i++) {
      double rate = 0.3 + i / 1_000.0;
      add(
          3,
          0.7,
          said(steps(step -> rate), 0.7),
          step -> random.nextDouble() < 0.7 ? 0 : 1 + random.nextInt(3));
    }

    List<Cell> cells = finish();

    assertThat(cells)
        .allMatch(cell -> Arrays.stream(cell.future().lower()).allMatch(lower -> lower == 0));
    assertThat(below(cells, IntStream.range(0, 500), 2, Shipped::upper))
        .isCloseTo(0.9, within(0.04));
  }

  @Test
  void withTooFewErrorsOrOnRequestTheModelsOwnBandStays() {
    add(1, 0, said(steps(step -> 100), 2), step -> 150);
    assertThat(finish("backtest.n_folds=1").get(0).future().upper()).containsOnly(102);

    add(1, 0, said(steps(step -> 100), 2), step -> 150);
    assertThat(finish("backtest.n_folds=1").get(0).future().upper()[0]).isGreaterThan(110);
    assertThat(
            finish("backtest.n_folds=1", "output.calibration_method=native")
                .get(0)
                .future()
                .upper())
        .containsOnly(102);
  }

  @ParameterizedTest
  @CsvSource({
    "raw, 3, 100, configured",
    "median, 3, 105, configured",
    "mean, 3, 105, configured",
    "auto, 3, 100, auto-few-folds",
    "auto, 4, 105, auto-corrected"
  })
  void aLastingBiasIsTakenOutOnRequestOrOnceEnoughFoldsShowIt(
      String choice, int folds, double point, String decision) {
    for (int i = 0; i < 300; i++) {
      add(folds, 0, said(steps(step -> 100), 2), step -> 105 + random.nextGaussian());
    }

    Cell cell = finish("output.point_forecast=" + choice, "backtest.n_folds=" + folds).get(0);

    assertThat(cell.future().point()[0]).isCloseTo(point, within(0.6));
    assertThat(cell.future().adjusted()[0]).isCloseTo(105, within(0.6));
    assertThat(cell.point().decision()).isEqualTo(decision);
  }

  @Test
  void cumulativeRoundingKeepsTheTotalOfSmallForecasts() {
    add(3, 0, said(steps(step -> 0.34), 1), step -> 0);

    assertThat(finish("output.integer_rounding=round").get(0).future().point()).containsOnly(0);
    assertThat(finish("output.integer_rounding=cumulative_round").get(0).future().point())
        .containsExactly(0, 1, 0, 0, 1, 0);
  }
}
