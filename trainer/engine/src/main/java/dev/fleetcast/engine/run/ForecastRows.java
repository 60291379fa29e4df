package dev.fleetcast.engine.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetcast.engine.backtest.Fold;
import dev.fleetcast.engine.fit.Cell;
import dev.fleetcast.engine.fit.Outcome;
import dev.fleetcast.engine.grid.Gridded;
import dev.fleetcast.engine.registry.PartRows;

/** Writes the rows that hold forecasts: those of the future, and those of the backtests. */
final class ForecastRows {
  private ForecastRows() {}

  static void addFuture(
      PartRows rows, byte[] id, Gridded.Ready series, String model, Outcome.Forecasted forecast) {
    byte[] name = model.getBytes(UTF_8);
    int start = series.values().length + series.lead();
    for (int step = 0; step < forecast.raw().length; step++) {
      setStep(
              rows.text("ts_id", id).text("model_type", name),
              series.timeAt(start + step),
              forecast,
              step)
          .endRow();
    }
  }

  static void addBacktest(
      PartRows rows, byte[] id, Gridded.Ready series, String model, Cell.Backtest backtest) {
    byte[] name = model.getBytes(UTF_8);
    Fold fold = backtest.fold();
    long cutoff = series.timeAt(fold.trainTo() - 1);
    for (int at = fold.scoreFrom(); at < fold.scoreTo(); at++) {
      int step = at - fold.scoreFrom();
      setStep(
              rows.text("ts_id", id).text("model_type", name),
              series.timeAt(at),
              backtest.forecast(),
              step)
          .count("fold_id", fold.id())
          .date("cutoff_date", cutoff)
          .count("horizon_step", step + 1L)
          .number("y_true", series.values()[at])
          .endRow();
    }
  }

  private static PartRows setStep(PartRows rows, long time, Outcome.Forecasted forecast, int step) {
    return rows.date("forecast_date", time)
        .time("forecast_time", time)
        .number("yhat", forecast.bounded().mean()[step])
        .number("yhat_raw", forecast.raw()[step])
        .number("yhat_lower", forecast.bounded().lower()[step])
        .number("yhat_upper", forecast.bounded().upper()[step]);
  }
}
