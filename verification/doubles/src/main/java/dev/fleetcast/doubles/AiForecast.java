package dev.fleetcast.doubles;

import static dev.fleetcast.doubles.MlOptions.require;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** AI.FORECAST: Google's rules around a {@link ToySeries}. */
final class AiForecast {
  private static final List<Long> WINDOWS =
      List.of(64L, 128L, 256L, 512L, 1_024L, 2_048L, 4_096L, 8_192L, 15_360L);

  private AiForecast() {}

  static Rows of(Rows input, MlOptions options) {
    var layout =
        new ToySeries.Layout(
            options.strings("id_cols"),
            options.get("timestamp_col", String.class, null),
            options.get("data_col", String.class, null));
    layout.check(input.columns);
    require(
        options.get("model", String.class, "TimesFM 2.5").equals("TimesFM 2.5"),
        "Unsupported value for model.");
    require(
        WINDOWS.contains(options.get("context_window", Long.class, 64L)),
        "context_window must be one of " + WINDOWS);
    long horizon = options.integer("horizon", 10, 1, 10_000);
    double confidence = options.confidence();
    options.refuseOthers();
    List<Column> columns = new ArrayList<>(layout.idColumns(input.columns));
    columns.addAll(
        TableSpec.columns(
            "forecast_timestamp TIMESTAMP, forecast_value FLOAT64, confidence_level FLOAT64, prediction_interval_lower_bound FLOAT64,"
                + " prediction_interval_upper_bound FLOAT64, ai_forecast_status STRING"));
    List<List<Object>> rows = new ArrayList<>();
    layout.split(input).forEach((id, series) -> add(id, series, horizon, confidence, rows));
    return new Rows(columns, rows);
  }

  private static void add(
      List<Object> id, ToySeries series, long horizon, double confidence, List<List<Object>> rows) {
    if (series.isTooShort()) {
      rows.add(ArimaModel.row(id, null, null, confidence, null, null, ToySeries.TOO_SHORT));
      return;
    }
    Duration period = Duration.between(series.beforeEnd(), series.end());
    for (int step = 1; step <= horizon; step++) {
      double value = series.forecast(step);
      double reach = ToySeries.reach(step, confidence);
      // Google's page shows success both ways.
      String status = step % 2 == 0 ? null : "";
      rows.add(
          ArimaModel.row(
              id,
              series.end().plus(period.multipliedBy(step)),
              value,
              confidence,
              value - reach,
              value + reach,
              status));
    }
  }
}
