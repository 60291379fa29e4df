package dev.fleetcast.local;

import dev.fleetcast.engine.Text;
import dev.fleetcast.engine.calendar.Span;
import dev.fleetcast.engine.calendar.Timeline;
import dev.fleetcast.engine.source.PanelScan;
import dev.fleetcast.engine.source.Projection;
import dev.fleetcast.engine.source.SeriesExtent;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Sums up a file's series and times in one pass. */
final class FileScan {
  private static final String SCAN =
      """
      SELECT id, t, count(*), %s, min(t), max(t), count(y), min(target_t), max(target_t),
        coalesce(bool_and(y > 0 AND y = floor(y)), true),
        CAST(hash(id, sum(target_hash)) >> 1 AS BIGINT)
      FROM (
        SELECT id, t, CASE WHEN NOT isnan(v0) AND t <= %d THEN v0 END AS y,
          CASE WHEN y IS NOT NULL THEN t END AS target_t,
          CASE WHEN y IS NOT NULL THEN CAST(hash(t, y) >> 24 AS BIGINT) END AS target_hash
        FROM %s)
      GROUP BY GROUPING SETS (id, t)
      ORDER BY id, t
      """;

  private final DuckDb duck;
  private final TypedRows rows;
  private final Projection projection;
  private final List<SeriesExtent> series = new ArrayList<>();
  private final LongStream.Builder times = LongStream.builder();
  private final LongStream.Builder rowsAtTime = LongStream.builder();

  private long targetsDigest;

  FileScan(DuckDb duck, TypedRows rows, Projection projection) {
    this.duck = duck;
    this.rows = rows;
    this.projection = projection;
  }

  PanelScan run(@Nullable Integer seriesLimit) throws SQLException {
    String distinctTimes = projection.repeatsAllowed() ? "count(DISTINCT t)" : "count(*)";
    duck.forEachRow(
        Text.format(
            SCAN, distinctTimes, projection.lastVisibleTime(), rows.select(subset(seriesLimit))),
        this::add);
    return new PanelScan(
        series, new Timeline(times.build().toArray(), rowsAtTime.build().toArray()), targetsDigest);
  }

  private String subset(@Nullable Integer limit) throws SQLException {
    if (limit == null) {
      return "true";
    }
    String last =
        duck.texts(
                "SELECT max(id) FROM (SELECT DISTINCT id FROM "
                    + rows.select("true")
                    + " ORDER BY id LIMIT "
                    + limit
                    + ")")
            .get(0);
    return last == null ? "true" : "id <= " + DuckSql.text(last);
  }

  private void add(ResultSet row) throws SQLException {
    String id = row.getString(1);
    if (id == null) {
      times.add(row.getLong(2));
      rowsAtTime.add(row.getLong(3));
      return;
    }
    long targets = row.getLong(7);
    targetsDigest += targets == 0 ? 0 : row.getLong(11);
    series.add(
        new SeriesExtent(
            id,
            row.getLong(3),
            new Span(row.getLong(5), row.getLong(6), row.getLong(4)),
            targets == 0 ? null : new Span(row.getLong(8), row.getLong(9), targets),
            row.getBoolean(10)));
  }
}
