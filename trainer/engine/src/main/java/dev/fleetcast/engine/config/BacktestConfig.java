package dev.fleetcast.engine.config;

import dev.fleetcast.engine.metrics.Metric;
import dev.fleetcast.models.Description;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The {@code backtest} section. Unset values are fitted to the data when a run is prepared. */
public record BacktestConfig(
    @Description("Score every model on held-out history.") boolean enabled,
    @Description("What each fold trains on, and whether it is fitted afresh.") Scheme scheme,
    @Description("Folds a series, counted back from its end.") int nFolds,
    @Description("Periods scored in a fold. Follows data.horizon if unset.")
        @Nullable Integer horizon,
    @Description("Periods between folds. Follows the backtest's horizon if unset.")
        @Nullable Integer step,
    @Description("The least history that a fold trains on. Fits the data if unset.")
        @Nullable Integer minTrain,
    @Description("Periods between a fold's last training value and its first scored one.") int gap,
    @Description("Periods that a sliding fold trains on. If unset: min_train, or what fits.")
        @Nullable Integer window,
    @Description("The metric that ranks the leaderboard.") Metric decisionMetric,
    @Description("What to do with a series too short for all folds.") ShortSeries shortSeries,
    @Description("A series that supports fewer folds is forecast but not scored.") int minFolds,
    @Description("For short_series=shrink_train: the lowest that min_train may go.")
        @Nullable Integer minTrainFloor,
    @Description("Also scores a model that is never refreshed, as yhat_stale and staleness_gap.")
        boolean controlArm) {

  private static final int MAX_FOLDS = 1_000;

  static final BacktestConfig DEFAULTS =
      new BacktestConfig(
          true,
          Scheme.EXPANDING,
          3,
          null,
          null,
          null,
          0,
          null,
          Metric.WAPE,
          ShortSeries.ADAPT,
          1,
          null,
          false);

  /** Which history a fold trains on. */
  public enum Scheme {
    /** All that came before it. */
    EXPANDING,
    /** A window of it. */
    SLIDING,
    /** All of it, with the parameters of the oldest fold. */
    EXPANDING_FROZEN,
    /** Only the oldest fold's. */
    EXPANDING_STALE;

    /** Whether each fold learns its own parameters. */
    public boolean refits() {
      return this == EXPANDING || this == SLIDING;
    }
  }

  /** What a series gets when it is too short for every fold. */
  public enum ShortSeries {
    /** Its newest folds. */
    ADAPT,
    /** A smaller step between folds. */
    OVERLAP,
    /** Shorter training windows, down to the floor. */
    SHRINK_TRAIN,
    /** No score. */
    SKIP,
    /** The run is refused. */
    ERROR
  }

  public BacktestConfig {
    Checks.range("backtest.n_folds", nFolds, 1, MAX_FOLDS);
    Checks.range("backtest.min_folds", minFolds, 1, nFolds);
    Checks.range("backtest.horizon", horizon, 1, DataConfig.MAX_HORIZON);
    Checks.range("backtest.gap", gap, 0, DataConfig.MAX_HORIZON);
    Checks.range("backtest.step", step, 1, DataConfig.MAX_POINTS);
    Checks.range("backtest.min_train", minTrain, 1, DataConfig.MAX_POINTS);
    Checks.range("backtest.window", window, 1, DataConfig.MAX_POINTS);
    Checks.range(
        "backtest.min_train_floor",
        minTrainFloor,
        1,
        Objects.requireNonNullElse(minTrain, DataConfig.MAX_POINTS));
    Checks.require(
        (shortSeries == ShortSeries.SHRINK_TRAIN) == (minTrainFloor != null),
        "backtest.short_series=shrink_train and backtest.min_train_floor go together. Set both or"
            + " neither.");
    Checks.require(
        !controlArm || scheme != Scheme.EXPANDING_STALE,
        "backtest.control_arm repeats what backtest.scheme=expanding_stale does. Remove one.");
    Checks.require(
        window == null || scheme == Scheme.SLIDING,
        "backtest.window has no effect on expanding folds. Set backtest.scheme=sliding, or remove"
            + " it.");
  }
}
