package dev.fleetcast.doubles;

import static java.util.Objects.requireNonNull;

import com.google.api.services.bigquery.model.TableFieldSchema;
import com.google.zetasql.LocalService;
import com.google.zetasql.ZetaSQLValue.ValueProto;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Fits a table into ZetaSQL's 4 MiB request. Only the columns in use are sent, each as a dictionary
 * of its distinct values, and a row is its dictionary positions packed into a few integers.
 */
final class PackedTable {
  private final ZetaSql engine;
  private final String name;
  private final Rows rows;
  private final List<long[]> words = new ArrayList<>();
  private int bitsUsed;

  private PackedTable(ZetaSql engine, String name, Rows rows) {
    this.engine = engine;
    this.name = name;
    this.rows = rows;
    startWord();
  }

  /** Hands the rows to the engine under a name, and gives the subquery that unpacks them. */
  static String bind(ZetaSql engine, String name, StoredTable table, Rows rows, Set<String> used) {
    var packed = new PackedTable(engine, name, rows);
    List<String> select = new ArrayList<>();
    for (Column column : rows.columns) {
      String value = packed.pack(column, name + "_" + select.size(), used.contains(column.name()));
      String collation = table.field(column.name()).map(TableFieldSchema::getCollation).orElse("");
      select.add(
          (collation.isEmpty() ? value : "COLLATE(" + value + ", '" + collation + "')")
              + " AS "
              + ZetaSql.quote(column.name()));
    }
    packed.sendWords();
    return "(SELECT " + String.join(", ", select) + " FROM " + name + ")";
  }

  private String pack(Column column, String parameter, boolean used) {
    Column typed = Column.of(parameter, column.type(), column.members());
    if (!used) {
      engine.parameter(typed.with(column.mode()), null);
      return "@" + parameter;
    }
    List<Object> values = rows.column(column.name());
    Map<Object, Integer> dictionary = new LinkedHashMap<>();
    values.forEach(value -> dictionary.putIfAbsent(value, dictionary.size()));
    int bits = Integer.SIZE - Integer.numberOfLeadingZeros(dictionary.size());
    if (bitsUsed + bits >= Long.SIZE) {
      startWord();
    }
    long[] word = words.get(words.size() - 1);
    for (int row = 0; row < word.length; row++) {
      word[row] |= (long) requireNonNull(dictionary.get(values.get(row))) << bitsUsed;
    }
    String lookUp =
        "@%s[OFFSET((w%d >> %d) & %d)]"
            .formatted(parameter, words.size() - 1, bitsUsed, (1L << bits) - 1);
    bitsUsed += bits;
    if (!column.repeated()) {
      engine.parameter(typed.with(Column.Mode.REPEATED), new ArrayList<>(dictionary.keySet()));
      return lookUp;
    }
    // SQL has no arrays of arrays.
    engine.parameter(
        Column.of(parameter, ColumnType.STRUCT, List.of(column)).with(Column.Mode.REPEATED),
        dictionary.keySet().stream().map(Collections::singletonList).toList());
    return lookUp + "." + ZetaSql.quote(column.name());
  }

  private void startWord() {
    words.add(new long[rows.size()]);
    bitsUsed = 0;
  }

  private void sendWords() {
    var data = LocalService.TableData.newBuilder();
    for (int row = 0; row < rows.size(); row++) {
      var cells = LocalService.TableData.Row.newBuilder();
      for (long[] word : words) {
        cells.addCell(ValueProto.newBuilder().setInt64Value(word[row]));
      }
      data.addRow(cells);
    }
    engine.table(
        name,
        IntStream.range(0, words.size())
            .mapToObj(i -> Column.of("w" + i, ColumnType.INT64, List.of()))
            .toList(),
        data.build());
  }
}
