package dev.fleetcast.engine.backtest;

import dev.fleetcast.engine.InputException;
import dev.fleetcast.engine.Text;
import dev.fleetcast.engine.calendar.Frequency;
import dev.fleetcast.engine.calendar.Grid;
import dev.fleetcast.engine.config.BacktestConfig;
import dev.fleetcast.engine.config.BacktestConfig.Scheme;
import dev.fleetcast.engine.config.BacktestConfig.ShortSeries;
import dev.fleetcast.engine.config.DataConfig;
import dev.fleetcast.engine.config.RunConfig;
import dev.fleetcast.engine.grid.Gridded;
import dev.fleetcast.engine.source.SeriesExtent;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A run's one backtest layout, with nothing left unset.
 *
 * @param window the most periods that a fold trains on
 * @param cutoffs by fold id, the last time that any series may train on; if there are none, each
 *     series counts back from its own end
 */
public record FoldPlan(
    int folds,
    int horizon,
    int step,
    int gap,
    int minTrain,
    int window,
    ShortSeries shortSeries,
    int minFolds,
    int minTrainFloor,
    List<Long> cutoffs) {

  private static final int PREFERRED_LEAST_TRAIN = 8;
  private static final int LEAST_TRAIN = 3;

  /**
   * Fills what the config leaves unset, or returns null if the backtest is off.
   *
   * @param typicalLength the median periods in a series
   */
  public static @Nullable FoldPlan of(RunConfig run, int seasonLength, int typicalLength) {
    BacktestConfig config = run.backtest();
    if (!config.enabled()) {
      return null;
    }
    int horizon = Objects.requireNonNullElse(config.horizon(), run.data().horizon());
    int step = Objects.requireNonNullElse(config.step(), horizon);
    int newestFoldTrain = typicalLength - horizon - config.gap();
    int preferred = Math.max(PREFERRED_LEAST_TRAIN, Math.max(2 * seasonLength, horizon));
    // Rather one fold on a short history than no score for most of the panel.
    int fitting = Math.max(LEAST_TRAIN, Math.min(preferred, newestFoldTrain));
    int minTrain =
        Objects.requireNonNullElse(
            config.minTrain(), Objects.requireNonNullElse(config.window(), fitting));
    int window = DataConfig.MAX_POINTS;
    if (config.scheme() == Scheme.SLIDING) {
      long oldestFoldTrain = newestFoldTrain - (config.nFolds() - 1L) * step;
      int fittingWindow =
          config.minTrain() != null ? minTrain : (int) Math.max(minTrain, oldestFoldTrain);
      window = Objects.requireNonNullElse(config.window(), fittingWindow);
    }
    int floor = Math.min(minTrain, Objects.requireNonNullElse(config.minTrainFloor(), minTrain));
    return new FoldPlan(
        config.nFolds(),
        horizon,
        step,
        config.gap(),
        minTrain,
        window,
        config.shortSeries(),
        config.minFolds(),
        floor,
        List.of());
  }

  /** This plan with the same cutoffs for all series, counted back from the panel's end. */
  public FoldPlan onCalendar(Frequency frequency, long panelEnd) {
    List<Long> times = cutoffs(frequency.gridFrom(panelEnd), folds, 0);
    return new FoldPlan(
        folds, horizon, step, gap, minTrain, window, shortSeries, minFolds, minTrainFloor, times);
  }

  /**
   * The folds that tuning scores: one fewer, but at least one, and ending at the newest fold's
   * cutoff. If it has no cutoffs, they count back from that point of each series.
   */
  public FoldPlan forTuning(Frequency frequency, long panelEnd) {
    int count = Math.max(1, folds - 1);
    List<Long> times =
        cutoffs.isEmpty() ? cutoffs : cutoffs(frequency.gridFrom(panelEnd), count, horizon + gap);
    return new FoldPlan(
        count,
        horizon,
        step,
        gap,
        minTrainFloor,
        window,
        ShortSeries.ADAPT,
        1,
        minTrainFloor,
        times);
  }

  private List<Long> cutoffs(Grid fromEnd, int count, int unseen) {
    return IntStream.range(0, count)
        .mapToObj(id -> fromEnd.timeAt(-(unseen + horizon + gap + (count - 1L - id) * step)))
        .toList();
  }

  /** The periods that a series needs for every fold. */
  public long lengthNeeded() {
    return minTrain + gap + horizon + (folds - 1L) * step;
  }

  /** Checks every series that has a target, before any is fitted. */
  public void checkLengths(List<SeriesExtent> all, Frequency frequency) {
    all.stream()
        .filter(series -> series.targets() != null)
        .forEach(series -> checkLength(series.id(), series.length(frequency)));
  }

  /** Stops the run if this series is too short and the config asks for that. */
  public void checkLength(String id, long length) {
    if (shortSeries == ShortSeries.ERROR && length < lengthNeeded()) {
      throw new InputException(
          Text.format(
              "Cannot backtest %s: they need %,d periods, but series %s has %,d. Lower"
                  + " backtest.n_folds or backtest.min_train, or set backtest.short_series=adapt.",
              Text.count(folds, "fold"), lengthNeeded(), Text.quote(id), length));
    }
  }

  /** The folds of a series, by the calendar or from its end. */
  public Folds foldsOf(Gridded.Ready series) {
    int length = series.values().length;
    if (cutoffs.isEmpty()) {
      return foldsOf(length);
    }
    List<Fold> list = new ArrayList<>();
    for (int id = 0; id < folds; id++) {
      long trainTo = series.periodsUpTo(cutoffs.get(id));
      if (trainTo >= minTrainFloor && trainTo + gap < length) {
        int scoreFrom = (int) trainTo + gap;
        list.add(
            new Fold(
                id,
                (int) Math.max(0, trainTo - window),
                (int) trainTo,
                scoreFrom,
                Math.min(length, scoreFrom + horizon)));
      }
    }
    return new Folds(list.size() < leastFolds() ? List.of() : list, step, minTrainFloor);
  }

  /** A series with fewer folds than this is not scored. */
  public int leastFolds() {
    return shortSeries == ShortSeries.SKIP ? folds : minFolds;
  }

  /** The folds of a series with this many periods, counted back from its end. */
  public Folds foldsOf(int length) {
    int ownStep = step;
    int ownMinTrain = minTrain;
    long missing = Math.max(0, lengthNeeded() - length);
    if (shortSeries == ShortSeries.SHRINK_TRAIN) {
      ownMinTrain = (int) Math.max(minTrainFloor, minTrain - missing);
    }
    int slack = length - horizon - gap - ownMinTrain;
    if (shortSeries == ShortSeries.OVERLAP && missing > 0 && folds > 1) {
      ownStep = Math.max(1, slack / (folds - 1));
    }
    int achieved = slack < 0 ? 0 : Math.min(folds, slack / ownStep + 1);
    if (achieved < leastFolds()) {
      achieved = 0;
    }
    List<Fold> list = new ArrayList<>();
    for (int id = folds - achieved; id < folds; id++) {
      int scoreFrom = length - horizon - (folds - 1 - id) * ownStep;
      int trainTo = scoreFrom - gap;
      list.add(
          new Fold(id, Math.max(0, trainTo - window), trainTo, scoreFrom, scoreFrom + horizon));
    }
    return new Folds(list, ownStep, ownMinTrain);
  }
}
