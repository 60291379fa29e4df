package dev.fleetcast.doubles;

import static dev.fleetcast.doubles.MlOptions.require;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** ML.FORECAST and ML.EXPLAIN_FORECAST. Each numeric feature adds its own value to the forecast. */
final class ArimaForecast {
  private final ArimaModel model;
  private final long horizon;
  private final double confidence;

  /** Each feature's attribution, by id and time. */
  private final Map<List<Object>, List<Double>> ahead = new HashMap<>();

  ArimaForecast(ArimaModel model, MlOptions options, @Nullable Rows future) {
    this.model = model;
    horizon = options.integer("horizon", 3, 1, model.horizon);
    confidence = options.confidence();
    options.refuseOthers();
    require(
        model.takesFeatures() == (future != null),
        model.type + (future == null ? " needs" : " takes no") + " input data.");
    if (future != null) {
      read(future);
    }
  }

  private void read(Rows future) {
    Stream.concat(model.ids.stream(), model.features.stream())
        .forEach(
            column -> ToySeries.requireType(future.columns, column.name(), Set.of(column.type())));
    for (List<Object> row : future.values()) {
      ahead.put(
          List.of(model.layout.idOf(future, row), model.layout.timeOf(future, row)),
          model.features.stream()
              .map(feature -> row.get(Column.indexOf(future.columns, feature.name())))
              .map(value -> value instanceof Number number ? number.doubleValue() : 0.0)
              .toList());
    }
  }

  Rows forecast() {
    Rows explained = explained();
    int type = model.ids.size();
    return new Rows(
        columns(
            "forecast_timestamp TIMESTAMP, forecast_value FLOAT64, standard_error FLOAT64, confidence_level FLOAT64,"
                + " prediction_interval_lower_bound FLOAT64, prediction_interval_upper_bound FLOAT64"),
        explained.values().stream()
            .filter(row -> row.get(type).equals("forecast"))
            .map(
                row ->
                    ArimaModel.row(row.subList(0, type), row.subList(type + 1, type + 7).toArray()))
            .toList());
  }

  /** Of the history it has only each series' last row. */
  Rows explained() {
    List<Column> columns =
        columns(
            "time_series_type STRING, time_series_timestamp TIMESTAMP, time_series_data FLOAT64, standard_error FLOAT64,"
                + " confidence_level FLOAT64, prediction_interval_lower_bound FLOAT64, prediction_interval_upper_bound FLOAT64");
    model.features.forEach(
        feature ->
            columns.add(Column.of("attribution_" + feature.name(), ColumnType.FLOAT64, List.of())));
    List<List<Object>> rows = new ArrayList<>();
    model.series.forEach(
        (id, series) -> {
          if (model.failure(series) == null) {
            List<Object> last = ArimaModel.row(id, "history", series.end(), series.forecast(0));
            rows.add(ArimaModel.row(last, new Object[columns.size() - last.size()]));
            addForecasts(id, series, rows);
          }
        });
    return new Rows(columns, rows);
  }

  /** A period with no row of features gets no forecast. */
  private void addForecasts(List<Object> id, ToySeries series, List<List<Object>> rows) {
    int step = 0;
    for (Instant time : model.timesAhead(series, horizon)) {
      step++;
      List<Double> parts = model.takesFeatures() ? ahead.get(List.of(id, time)) : List.of();
      if (parts != null) {
        double value = series.forecast(step) + parts.stream().mapToDouble(part -> part).sum();
        double reach = ToySeries.reach(step, confidence);
        List<Object> row =
            ArimaModel.row(
                id, "forecast", time, value, reach, confidence, value - reach, value + reach);
        row.addAll(parts);
        rows.add(row);
      }
    }
  }

  private List<Column> columns(String declarations) {
    List<Column> columns = new ArrayList<>(model.ids);
    columns.addAll(TableSpec.columns(declarations));
    return columns;
  }
}
