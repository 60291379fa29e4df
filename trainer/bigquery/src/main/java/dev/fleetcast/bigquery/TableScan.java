package dev.fleetcast.bigquery;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetcast.engine.InputException;
import dev.fleetcast.engine.Text;
import dev.fleetcast.engine.calendar.Span;
import dev.fleetcast.engine.calendar.Timeline;
import dev.fleetcast.engine.config.TableName;
import dev.fleetcast.engine.source.IdRange;
import dev.fleetcast.engine.source.PanelScan;
import dev.fleetcast.engine.source.Projection;
import dev.fleetcast.engine.source.SeriesExtent;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/**
 * The one aggregate query that sums up a table's series and times, and the reader of its result.
 */
final class TableScan implements ArrowReads.StreamSink {
  /** A result row is a series if it has an id, else a time; with neither, it is keyless rows. */
  private static final String SCAN =
      """
      WITH typed AS (
        SELECT %s AS id, %s AS t, %s AS y FROM %s
      ), panel AS (
        SELECT id, t, IF(NOT IS_NAN(y) AND t <= %7$d, y, NULL) AS y,
          IF(NOT IS_NAN(y) AND t <= %7$d, t, NULL) AS target_t
        FROM typed
        WHERE (id IS NOT NULL AND t IS NOT NULL) OR NOT IS_NAN(y)
      )
      SELECT id, t, COUNT(*) AS n_rows, COUNT(*) - COUNT(panel.t) AS n_untimed, %s AS n_times,
        MIN(panel.t) AS first_time, MAX(panel.t) AS last_time, COUNT(target_t) AS n_targets,
        MIN(target_t) AS first_target, MAX(target_t) AS last_target,
        COUNTIF(y <= 0 OR y != FLOOR(y)) AS n_not_counts,
        FARM_FINGERPRINT(CONCAT(id, ':', CAST(SUM(
          FARM_FINGERPRINT(CONCAT(CAST(target_t AS STRING), ':', CAST(y AS STRING))) >> 32
        ) AS STRING))) AS targets_digest
      FROM panel
      WHERE %s
      GROUP BY GROUPING SETS (id, t)
      """;

  private static final String FIRST_IDS =
      """
      id IS NULL OR t IS NULL OR id <= (SELECT MAX(id) FROM (
        SELECT DISTINCT id FROM panel WHERE id IS NOT NULL ORDER BY id LIMIT %d))""";

  private final List<SeriesExtent> series = new ArrayList<>();
  private final Map<Long, Long> rowsAtTime = new TreeMap<>();
  private final List<String> untimedIds = new ArrayList<>();
  private boolean hasKeylessRows;
  private long targetsDigest;

  static String sql(
      SourceColumns columns, String from, Projection projection, @Nullable Integer seriesLimit) {
    return Text.format(
        SCAN,
        columns.id(),
        columns.micros(),
        columns.target(),
        from,
        projection.repeatsAllowed() ? "COUNT(DISTINCT panel.t)" : "COUNT(*)",
        seriesLimit == null ? "TRUE" : Text.format(FIRST_IDS, seriesLimit),
        projection.lastVisibleTime());
  }

  @Override
  public synchronized void accept(VectorSchemaRoot batch) {
    VarCharVector ids = (VarCharVector) batch.getVector("id");
    BigIntVector time = numbers(batch, "t");
    BigIntVector rows = numbers(batch, "n_rows");
    BigIntVector untimed = numbers(batch, "n_untimed");
    BigIntVector notCounts = numbers(batch, "n_not_counts");
    BigIntVector digests = numbers(batch, "targets_digest");
    Spans all =
        new Spans(
            numbers(batch, "first_time"), numbers(batch, "last_time"), numbers(batch, "n_times"));
    Spans targets =
        new Spans(
            numbers(batch, "first_target"),
            numbers(batch, "last_target"),
            numbers(batch, "n_targets"));
    for (int row = 0; row < batch.getRowCount(); row++) {
      if (ids.isNull(row) && time.isNull(row)) {
        hasKeylessRows = true;
      } else if (ids.isNull(row)) {
        rowsAtTime.put(time.get(row), rows.get(row));
      } else if (untimed.get(row) > 0) {
        untimedIds.add(new String(ids.get(row), UTF_8));
      } else {
        targetsDigest += digests.isNull(row) ? 0 : digests.get(row);
        series.add(
            new SeriesExtent(
                new String(ids.get(row), UTF_8),
                rows.get(row),
                all.at(row),
                targets.count.get(row) == 0 ? null : targets.at(row),
                notCounts.get(row) == 0));
      }
    }
  }

  private record Spans(BigIntVector first, BigIntVector last, BigIntVector count) {
    Span at(int row) {
      return new Span(first.get(row), last.get(row), count.get(row));
    }
  }

  private static BigIntVector numbers(VectorSchemaRoot batch, String column) {
    return (BigIntVector) batch.getVector(column);
  }

  synchronized PanelScan finish(TableName source, SourceColumns columns) {
    if (hasKeylessRows) {
      boolean untimed = !untimedIds.isEmpty();
      throw new InputException(
          Text.format(
              "Column %s of %s is NULL in a row that has a target%s. Fill it in, or remove the row.",
              Text.quote(untimed ? columns.timeName() : columns.idName()),
              source,
              untimed
                  ? " (series " + Text.quote(Collections.min(untimedIds, IdRange.ORDER)) + ")"
                  : ""));
    }
    series.sort(Comparator.comparing(SeriesExtent::id, IdRange.ORDER));
    return new PanelScan(
        series,
        new Timeline(
            rowsAtTime.keySet().stream().mapToLong(Long::longValue).toArray(),
            rowsAtTime.values().stream().mapToLong(Long::longValue).toArray()),
        targetsDigest);
  }
}
