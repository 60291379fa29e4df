package dev.fleetcast.cloud;

import dev.fleetcast.engine.calendar.Times;
import dev.fleetcast.engine.registry.Registry;
import dev.fleetcast.engine.source.IdRange;
import dev.fleetcast.engine.source.PanelSource;
import dev.fleetcast.engine.source.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Generated rows of id, date and target, and the same rows read back from a source. */
public final class Panels {
  public static final LocalDate START = LocalDate.of(2024, 1, 1);

  private static final IdRange EVERY_ID =
      new IdRange("", Character.toString(Character.MAX_CODE_POINT));

  private static final String FORECASTS =
      "SELECT ts_id, model_type, forecast_date, yhat, yhat_lower, yhat_upper FROM v_forecast ORDER BY ts_id, forecast_date";

  private Panels() {}

  public static List<Object> row(Object... cells) {
    return Arrays.asList(cells);
  }

  /** Weekly seasonal series with noise, whose targets use every bit of a double. */
  public static List<List<Object>> daily(int series, int days) {
    Random noise = new Random(series);
    List<List<Object>> rows = new ArrayList<>();
    for (int id = 0; id < series; id++) {
      for (int day = 0; day < days; day++) {
        rows.add(
            row("s" + id, START.plusDays(day), 50 + id + 4 * (day % 7) + noise.nextGaussian()));
      }
    }
    return rows;
  }

  public static Path writeCsv(Path file, List<List<Object>> rows) throws IOException {
    return Files.write(
        file,
        Stream.concat(Stream.of("ts_id,ds,y"), rows.stream().map(row -> StringUtils.join(row, ',')))
            .toList());
  }

  /** Every row of a snapshot: its id, its time in microseconds, then its values. */
  public static List<List<Object>> read(PanelSource source, Snapshot snapshot, int valueColumns) {
    List<List<Object>> rows = Collections.synchronizedList(new ArrayList<>());
    source.read(
        snapshot,
        EVERY_ID,
        batch -> {
          for (int i = 0; i < batch.size(); i++) {
            List<Object> row = new ArrayList<>(row(batch.id(i), batch.time(i)));
            for (int column = 0; column < valueColumns; column++) {
              row.add(batch.value(column, i));
            }
            rows.add(row);
          }
        });
    return rows;
  }

  /** Every row of a snapshot, in the form of {@link #daily}. */
  public static List<List<Object>> readDaily(PanelSource source, Snapshot snapshot) {
    return read(source, snapshot, 1).stream()
        .map(row -> row(row.get(0), Times.date((Long) row.get(1)), row.get(2)))
        .toList();
  }

  /**
   * What v_forecast serves. Numbers are parsed, so that equal rows are equal to the last bit
   * however they are spelt.
   */
  public static List<List<Object>> forecasts(Registry registry) {
    List<List<Object>> rows = new ArrayList<>();
    registry.query(
        FORECASTS,
        new Registry.ResultSink() {
          @Override
          public void columns(List<String> names) {}

          @Override
          public void row(List<String> values) {
            rows.add(
                Panels.row(
                    values.subList(0, 3), values.stream().skip(3).map(Double::valueOf).toList()));
          }
        });
    return rows;
  }
}
