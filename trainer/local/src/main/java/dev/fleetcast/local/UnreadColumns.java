package dev.fleetcast.local;

import dev.fleetcast.engine.Text;
import dev.fleetcast.engine.source.PanelScan;
import dev.fleetcast.engine.source.Projection;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;

/** Points out columns that someone has filled in on future rows, but that the run does not read. */
final class UnreadColumns {
  private static final int SAMPLE_ROWS = 10_000;

  private UnreadColumns() {}

  static PanelScan noted(PanelScan scan, TypedRows rows, Projection projection, DuckDb duck)
      throws SQLException {
    OptionalLong end =
        projection.hidesLaterRows() ? OptionalLong.empty() : scan.endBeforeFutureRows();
    if (end.isEmpty()) {
      return scan;
    }
    Set<String> filled = new LinkedHashSet<>();
    for (Layout layout : rows.layouts()) {
      List<String> unread = projection.unread(layout.types().keySet());
      if (unread.isEmpty()) {
        continue;
      }
      String tests =
          unread.stream()
              .map(name -> TypedRows.isMissing("CAST(" + DuckSql.name(name) + " AS VARCHAR)"))
              .collect(Collectors.joining("), bool_or(NOT ", "bool_or(NOT ", ")"));
      duck.forEachRow(
          Text.format(
              "SELECT %s FROM (FROM %s WHERE %s > %d LIMIT %d)",
              tests, layout.reader(), rows.timeIn(layout), end.getAsLong(), SAMPLE_ROWS),
          row -> {
            for (int i = 0; i < unread.size(); i++) {
              if (row.getBoolean(i + 1)) {
                filled.add(unread.get(i));
              }
            }
          });
    }
    return filled.isEmpty()
        ? scan
        : scan.withHint(
            Text.format(
                "Future rows have values in %s, which no model sees. List what is known ahead in features.future_covariates.",
                Text.quoteAll(filled)));
  }
}
