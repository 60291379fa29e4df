package dev.fleetcast.doubles;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.cloud.bigquery.Model;
import java.util.List;
import org.junit.jupiter.api.Test;

class MlTest extends DoubleFixture {
  private static final String CREATE =
      "CREATE MODEL d.m OPTIONS (model_type = 'ARIMA_PLUS', time_series_id_col = 'id', time_series_timestamp_col = 'day',"
          + " time_series_data_col = 'y', data_frequency = 'DAILY', horizon = 2%s) AS SELECT * FROM d.sales %s";

  @Test
  void aModelKeepsToItsHorizonAndLeavesOutShortSeries() throws Exception {
    cloud.append("d.sales", List.of(List.of("a", "2026-01-03", 3)));
    query(CREATE.formatted("", ""));

    assertThat(
            scalar("SELECT SUM(forecast_value) FROM ML.FORECAST(MODEL d.m, STRUCT(2 AS horizon))"))
        .isEqualTo("9.0");
    assertThat(scalar("SELECT id FROM ML.ARIMA_EVALUATE(MODEL d.m) WHERE error_message != ''"))
        .isEqualTo("é'😀");
    assertThatThrownBy(() -> query("SELECT * FROM ML.FORECAST(MODEL d.m)"))
        .hasMessageContaining("horizon must be from 1 to 2");
    assertThatThrownBy(() -> query(CREATE.formatted("", "")))
        .hasMessageContaining("Already Exists");
    Model model = bigQuery.getModel("d", "m");
    assertThat(model.getModelType()).isEqualTo("ARIMA_PLUS");
    assertThat(model.delete()).isTrue();
    assertThat(cloud.modelNames("d")).isEmpty();
  }

  @Test
  void refusesWhatTheServiceRefuses() {
    String pinned = "FOR SYSTEM_TIME AS OF TIMESTAMP_MILLIS(" + cloud.clock().millis() + ")";
    assertThatThrownBy(() -> query(CREATE.formatted("", pinned))).hasMessageContaining("future");
    assertThatThrownBy(() -> query(CREATE.formatted(", l2_reg = 1", "")))
        .hasMessageContaining("l2_reg");
    assertThatThrownBy(() -> query(CREATE.formatted("", "WHERE FALSE")))
        .hasMessageContaining("any rows");
    assertThatThrownBy(
            () ->
                query(
                    "SELECT * FROM AI.FORECAST(TABLE d.sales, data_col => 'id', timestamp_col => 'day')"))
        .hasMessageContaining("unsupported type STRING");
  }
}
