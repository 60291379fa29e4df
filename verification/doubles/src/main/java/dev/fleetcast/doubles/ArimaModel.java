package dev.fleetcast.doubles;

import static dev.fleetcast.doubles.MlOptions.require;

import java.time.Duration;
import java.time.Instant;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.temporal.TemporalAmount;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An ARIMA_PLUS or ARIMA_PLUS_XREG model: Google's rules around a {@link ToySeries}. */
final class ArimaModel {
  private static final Map<String, TemporalAmount> STEPS =
      Map.of(
          "PER_MINUTE", Duration.ofMinutes(1),
          "HOURLY", Duration.ofHours(1),
          "DAILY", Duration.ofDays(1),
          "WEEKLY", Duration.ofDays(7),
          "MONTHLY", Period.ofMonths(1),
          "QUARTERLY", Period.ofMonths(3),
          "YEARLY", Period.ofYears(1));

  final String type;
  final String kmsKey;
  final ToySeries.Layout layout;
  final long horizon;
  final List<Column> ids;
  final List<Column> features;
  final Map<List<Object>, ToySeries> series;
  private final TemporalAmount step;

  ArimaModel(MlOptions options, Rows input) {
    type = options.get("model_type", String.class, null);
    if (!type.matches("ARIMA_PLUS(_XREG)?")) {
      throw ServiceError.unsupported("the model type " + type);
    }
    layout =
        new ToySeries.Layout(
            options.strings("time_series_id_col"),
            options.get("time_series_timestamp_col", String.class, null),
            options.get("time_series_data_col", String.class, null));
    layout.check(input.columns);
    horizon = options.integer("horizon", 1_000, 1, 10_000);
    kmsKey = options.get("kms_key_name", String.class, "");
    step = step(options.get("data_frequency", String.class, "AUTO_FREQUENCY"));
    checkOrder(options);
    checkTheRest(options);
    ids = layout.idColumns(input.columns);
    features =
        input.columns.stream()
            .filter(column -> takesFeatures() && !ids.contains(column))
            .filter(column -> Column.indexOf(List.of(column), layout.time()) < 0)
            .filter(column -> Column.indexOf(List.of(column), layout.data()) < 0)
            .toList();
    require(!takesFeatures() || !features.isEmpty(), type + " needs at least one feature column.");
    require(input.size() > 0, "Input data doesn't contain any rows.");
    series = layout.split(input);
  }

  boolean takesFeatures() {
    return type.endsWith("XREG");
  }

  private static TemporalAmount step(String frequency) {
    if (frequency.equals("AUTO_FREQUENCY")) {
      throw ServiceError.unsupported("AUTO_FREQUENCY");
    }
    require(STEPS.containsKey(frequency), "Invalid value for data_frequency: " + frequency);
    return Objects.requireNonNull(STEPS.get(frequency));
  }

  /** The options of the other way to choose an order stay unread, and so are refused. */
  private static void checkOrder(MlOptions options) {
    if (options.get("auto_arima", Boolean.class, true)) {
      long most = options.integer("auto_arima_max_order", 2, 1, 5);
      options.integer("auto_arima_min_order", 0, 0, most - 1);
      return;
    }
    List<?> order = options.get("non_seasonal_order", List.class, null);
    require(order.toString().matches("\\[[0-5], [0-2], [0-5]]"), "Invalid non_seasonal_order.");
    require(
        !options.get("include_drift", Boolean.class, false) || order.get(1).equals(1L),
        "include_drift needs a non-seasonal d of 1.");
  }

  private void checkTheRest(MlOptions options) {
    options.get("clean_spikes_and_dips", Boolean.class, true);
    options.get("adjust_step_changes", Boolean.class, true);
    options.integer("max_time_series_length", 4, 4, Long.MAX_VALUE);
    options
        .strings("holiday_region")
        .forEach(
            region ->
                require(
                    region.matches("[A-Z]{2}|GLOBAL|JAPAC|EMEA|LAC"),
                    "Invalid holiday region: " + region));
    if (takesFeatures()) {
      options.get("l2_reg", Number.class, 0);
    }
    options.refuseOthers();
  }

  /** Why a series has no model, or null if it has one. */
  @Nullable String failure(ToySeries one) {
    return one.isTooShort()
        ? ToySeries.TOO_SHORT
        : one.size() > (takesFeatures() ? 1_000_000 : 500_000)
            ? "The time series data is too long."
            : null;
  }

  /** The times that follow a series' end. */
  List<Instant> timesAhead(ToySeries one, long steps) {
    List<Instant> times = new ArrayList<>();
    var time = one.end().atOffset(ZoneOffset.UTC);
    while (times.size() < steps) {
      time = time.plus(step);
      times.add(time.toInstant());
    }
    return times;
  }

  /** The result of ML.ARIMA_EVALUATE, less the fitted orders and statistics. */
  Rows evaluation() {
    List<Column> columns = new ArrayList<>(ids);
    columns.add(Column.of("error_message", ColumnType.STRING, List.of()));
    List<List<Object>> rows = new ArrayList<>();
    series.forEach((id, one) -> rows.add(row(id, Objects.requireNonNullElse(failure(one), ""))));
    return new Rows(columns, rows);
  }

  static List<Object> row(List<Object> id, @Nullable Object... cells) {
    List<Object> row = new ArrayList<>(id);
    row.addAll(Arrays.asList(cells));
    return row;
  }
}
