package dev.fleetcast.doubles;

import com.google.common.collect.Lists;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A row restriction or row policy, analysed against a table and evaluated by ZetaSQL. */
final class RowFilter {
  private static final int KEYS_PER_REQUEST = 20_000;
  private static final String KEY_NUMBER = "_key_number";

  private final StoredTable table;
  private final Rows rows;
  private final String condition;
  private final Set<String> used;

  RowFilter(String predicate, StoredTable table, Rows rows, Instant now) {
    this.table = table;
    this.rows = rows;
    var text = new SqlText("SELECT 1 FROM t WHERE " + predicate, now);
    SqlNode query = text.root.child("query");
    SqlNode select = query.child("query_expr");
    if (!select.is("ASTSelect")
        || select.child("where_clause").end() != query.end()
        || query.all("ASTQuery").size() > 1) {
      throw ServiceError.invalidQuery("A row restriction must be one expression with no subquery.");
    }
    condition = text.render(select.child("where_clause"));
    used =
        QueryPlan.usedColumns(
            new ZetaSql().table("t", rows.columns).analyse("SELECT 1 FROM t " + condition), "t");
  }

  Set<String> usedColumns() {
    return used;
  }

  /** Judges each distinct combination of the columns in use once, so any size of table works. */
  Rows matching() {
    List<Column> keyColumns =
        rows.columns.stream().filter(column -> used.contains(column.name())).toList();
    List<List<Object>> keys = rows.alignedTo(keyColumns).values();
    Set<List<Object>> passing = new HashSet<>();
    Lists.partition(keys.stream().distinct().toList(), KEYS_PER_REQUEST)
        .forEach(some -> passing.addAll(passing(keyColumns, some)));
    return new Rows(
        rows.columns,
        IntStream.range(0, keys.size())
            .filter(i -> passing.contains(keys.get(i)))
            .mapToObj(rows.values()::get)
            .toList());
  }

  private List<List<Object>> passing(List<Column> keyColumns, List<List<Object>> keys) {
    List<Column> columns = new ArrayList<>(keyColumns);
    columns.add(Column.of(KEY_NUMBER, ColumnType.INT64, List.of()));
    var numbered =
        new Rows(
            columns,
            IntStream.range(0, keys.size())
                .mapToObj(i -> Stream.concat(keys.get(i).stream(), Stream.of((long) i)).toList())
                .toList());
    var engine = new ZetaSql();
    String source =
        PackedTable.bind(engine, "_keys", table, numbered, Set.copyOf(numbered.names()));
    return engine
        .evaluate("SELECT " + KEY_NUMBER + " FROM " + source + " AS t " + condition)
        .column(KEY_NUMBER)
        .stream()
        .map(number -> keys.get(((Long) number).intValue()))
        .toList();
  }
}
