package dev.fleetcast.engine.fit;

import static java.util.Objects.requireNonNull;

import dev.fleetcast.engine.backtest.Fold;
import dev.fleetcast.engine.config.DataConfig;
import dev.fleetcast.engine.config.RunConfig;
import dev.fleetcast.engine.grid.Gridded;
import dev.fleetcast.engine.metrics.Errors;
import dev.fleetcast.engine.metrics.Scales;
import dev.fleetcast.models.Bridge;
import dev.fleetcast.models.Forecast;
import dev.fleetcast.models.Forecaster;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Backtests and fits a run's models on one series at a time. Thread-safe. */
public final class SeriesFitter {
  private record Trial(Fold fold, History history, Scales scales) {}

  private final Map<String, Forecaster> models;
  private final int horizon;
  private final int seasonLength;
  private final Bridge bridge;

  public SeriesFitter(RunConfig config, int seasonLength) {
    this.models = config.forecasters();
    this.horizon = config.data().horizon();
    this.seasonLength = seasonLength;
    DataConfig.GridPolicy policy = config.data().gridPolicy();
    bridge =
        policy == DataConfig.GridPolicy.FFILL
            ? Bridge.CARRY_FORWARD
            : policy == DataConfig.GridPolicy.LINEAR ? Bridge.LINEAR : Bridge.SEASONAL;
  }

  /** One cell a model, in the config's order. All models are scored on the same folds. */
  public List<Cell> fit(Gridded.Ready series, List<Fold> folds) {
    double[] values = series.values();
    List<Trial> trials = new ArrayList<>();
    for (Fold fold : folds) {
      History history = History.of(values, fold, seasonLength, bridge);
      if (history != null && hasActual(values, fold)) {
        trials.add(
            new Trial(
                fold, history, Scales.of(values, fold.trainFrom(), fold.trainTo(), seasonLength)));
      }
    }
    int start = values.length + series.lead();
    Fold future = new Fold(-1, 0, values.length, start, start + horizon);
    History whole = requireNonNull(History.of(values, future, seasonLength, bridge));
    List<Cell> cells = new ArrayList<>();
    for (Map.Entry<String, Forecaster> model : models.entrySet()) {
      long started = System.nanoTime();
      List<Cell.Backtest> backtests = new ArrayList<>();
      for (Trial trial : trials) {
        if (Guard.forecast(model.getKey(), model.getValue(), trial.history)
            instanceof Outcome.Forecasted made) {
          backtests.add(new Cell.Backtest(trial.fold, made, score(values, trial, made.bounded())));
        }
      }
      Outcome outcome = Guard.forecast(model.getKey(), model.getValue(), whole);
      cells.add(
          new Cell(
              model.getKey(), outcome, backtests, trials.size() + 1, System.nanoTime() - started));
    }
    return cells;
  }

  private static boolean hasActual(double[] values, Fold fold) {
    return !Arrays.stream(values, fold.scoreFrom(), fold.scoreTo()).allMatch(Double::isNaN);
  }

  private static Errors score(double[] values, Trial trial, Forecast forecast) {
    Errors errors = new Errors(trial.scales);
    for (int step = 0; step < forecast.mean().length; step++) {
      errors.add(
          values[trial.fold.scoreFrom() + step],
          forecast.mean()[step],
          forecast.lower()[step],
          forecast.upper()[step]);
    }
    return errors;
  }
}
