package dev.fleetcast.cloud;

import static dev.fleetcast.cloud.Panels.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetcast.doubles.RequestLog;
import dev.fleetcast.doubles.TableSpec;
import dev.fleetcast.engine.InputException;
import dev.fleetcast.engine.calendar.Times;
import dev.fleetcast.engine.source.IdRange;
import dev.fleetcast.engine.source.PanelSource;
import dev.fleetcast.engine.source.SeriesExtent;
import dev.fleetcast.engine.source.Snapshot;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ColumnTypesTest {
  private static final long MIDNIGHT = Times.of(Panels.START);

  @RegisterExtension final TestCloud cloud = new TestCloud();

  private PanelSource source(String columns, List<List<Object>> rows, String... settings) {
    cloud.services.createTable(TableSpec.table(TestCloud.SOURCE, columns), rows);
    return cloud.source(settings);
  }

  @ParameterizedTest
  @CsvSource({
    "DATE, 2024-01-01, 2024-01-01T00:00:00Z",
    "DATE, 1969-12-31, 1969-12-31T00:00:00Z",
    "DATETIME, 2024-03-10 02:30:00.000001, 2024-03-10T02:30:00.000001Z",
    "TIMESTAMP, 2024-03-10 02:30:00+05:00, 2024-03-09T21:30:00Z"
  })
  void scansAndReadsATimeAlike(String type, String stored, Instant expected) {
    PanelSource source =
        source(
            "ts_id STRING, ds " + type + ", y INT64",
            List.of(row("a", stored, 1), row("a", null, null)));
    Snapshot snapshot = source.pin();
    long scanned = source.scan(snapshot, null).timeline().time(0);
    assertThat(Times.instant(scanned)).isEqualTo(expected);
    assertThat(Panels.read(source, snapshot, 1)).containsExactly(row("a", scanned, 1.0));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "INT64; 18; 0",
        "NUMERIC; 38; 9",
        "NUMERIC(12, 2); 12; 2",
        "BIGNUMERIC; 76; 38",
        "BIGNUMERIC(38, 0); 38; 0"
      })
  void roundsATargetAsItsTextWouldBe(String type, int precision, int scale) {
    Random random = new Random(precision);
    List<BigDecimal> values = new ArrayList<>(List.of(BigDecimal.ZERO));
    BigDecimal unit = BigDecimal.ONE.movePointLeft(scale);
    for (int bits = 1; bits < precision * 3.3; bits++) {
      values.add(new BigDecimal(new BigInteger(bits, random), scale));
      // Halfway between two doubles, and the least step to either side.
      double near = new BigDecimal(new BigInteger(bits, random), scale).doubleValue();
      BigDecimal tie =
          new BigDecimal(near)
              .add(new BigDecimal(Math.ulp(near)).divide(BigDecimal.valueOf(2)))
              .setScale(scale, RoundingMode.DOWN);
      values.addAll(List.of(tie, tie.add(unit).negate(), tie.subtract(unit)));
    }
    List<List<Object>> rows = new ArrayList<>(List.of(row("null", Panels.START, null)));
    List<List<Object>> expected = new ArrayList<>(List.of(row("null", MIDNIGHT, Double.NaN)));
    for (BigDecimal value : values) {
      String text = value.toPlainString();
      rows.add(row(text, Panels.START, value));
      expected.add(row(text, MIDNIGHT, Double.parseDouble(text)));
    }
    PanelSource source = source("ts_id STRING, ds DATE, y " + type, rows);
    Snapshot snapshot = source.pin();
    assertThat(Panels.read(source, snapshot, 1)).containsExactlyInAnyOrderElementsOf(expected);
    assertThat(source.scan(snapshot, 1).series()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"auto", "copy"})
  void ordersIntegerIdsAsTextAndPushesThemDown(String mode) {
    List<List<Object>> rows =
        Stream.of(9L, 10L, 2L, 0L, -1L, Long.MIN_VALUE, Long.MAX_VALUE)
            .map(id -> row(id, Panels.START, 1.0))
            .toList();
    PanelSource source =
        source("ts_id INT64, ds DATE, y FLOAT64", rows, "data.snapshot_mode=" + mode);
    Snapshot snapshot = source.pin();
    assertThat(source.scan(snapshot, 5).series())
        .extracting(SeriesExtent::id)
        .containsExactly("-1", "-9223372036854775808", "0", "10", "2");
    assertThat(Panels.read(source, snapshot, 1))
        .extracting(row -> row.get(0))
        .containsExactlyInAnyOrderElementsOf(
            rows.stream().map(row -> row.get(0).toString()).toList());
    cloud.services.log().clear();
    source.read(snapshot, new IdRange("10", "2"), batch -> {});
    assertThat(cloud.services.log().reads())
        .extracting(RequestLog.Read::rowsServed)
        .containsExactly(2L);
  }

  @Test
  void readsOnlyTheProjectionWhateverItsColumnsAreCalled() {
    PanelSource source =
        source(
            "`end` DATE, secret STRING, `Select` STRING, t TIMESTAMP, id FLOAT64",
            List.of(
                row(Panels.START, "x", "a", "2024-01-01", 2.0),
                row(null, "x", "b", "2024-01-01", 3.0)),
            "data.ts_id_col=select",
            "data.date_col=t",
            "data.target_col=ID",
            "data.end_col=end",
            "data.duplicates=last",
            "data.duplicates_order_col=t");
    Snapshot snapshot = source.pin();
    double midnight = MIDNIGHT;
    assertThat(source.scan(snapshot, 1).series()).extracting(SeriesExtent::id).containsExactly("a");
    assertThat(Panels.read(source, snapshot, 3))
        .containsExactlyInAnyOrder(
            row("a", MIDNIGHT, 2.0, midnight, midnight),
            row("b", MIDNIGHT, 3.0, midnight, Double.NaN));
    assertThat(cloud.readsOf(TestCloud.SOURCE).get(0).fields())
        .containsExactlyInAnyOrder("Select", "t", "id", "end");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "ts_id FLOAT64, ds DATE, y FLOAT64; FLOAT64; data.ts_id_col",
        "ts_id STRING, ds STRING, y FLOAT64; STRING; data.date_col",
        "ts_id STRING, ds DATE, y ARRAY<INT64>; ARRAY<INT64>; data.target_col"
      })
  void refusesOtherTypes(String columns, String type, String key) {
    assertThatThrownBy(source(columns, List.of())::pin)
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("of type " + type, key, "view");
  }
}
