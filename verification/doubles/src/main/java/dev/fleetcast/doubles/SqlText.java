package dev.fleetcast.doubles;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A parsed statement whose text can be edited by node, with the clock and user already put in. */
final class SqlText {
  private record Edit(int end, String text) {}

  final SqlNode root;
  private final byte[] original;
  private final NavigableMap<Integer, Edit> edits = new TreeMap<>();

  SqlText(String sql, Instant now) {
    original = sql.getBytes(UTF_8);
    root = ZetaSql.parse(sql);
    String timestamp = "TIMESTAMP_MICROS(" + Cells.micros(now) + ")";
    for (SqlNode call : Lists.reverse(root.all("ASTFunctionCall"))) {
      String function = call.child("function").path().toUpperCase(Locale.ROOT);
      if (function.matches("CURRENT_(DATE|DATETIME|TIME)")) {
        String zone =
            call.children("arguments").stream()
                .map(argument -> ", " + render(argument))
                .collect(Collectors.joining());
        replace(call, function.substring("CURRENT_".length()) + "(" + timestamp + zone + ")");
      } else if (function.matches("CURRENT_TIMESTAMP|SESSION_USER") && !call.has("arguments")) {
        replace(
            call,
            function.equals("SESSION_USER") ? "CONCAT('" + CloudDouble.USER + "')" : timestamp);
      } else if (function.equals("APPROX_QUANTILES") && call.children("arguments").size() == 2) {
        replace(call, exactQuantiles(call.children("arguments")));
      }
    }
  }

  /** ZetaSQL cannot evaluate APPROX_QUANTILES. On few rows BigQuery's answer is the exact one. */
  private String exactQuantiles(List<SqlNode> arguments) {
    String value = render(arguments.get(0));
    int parts = Integer.parseInt(original(arguments.get(1)));
    String quantile =
        "ARRAY_AGG(%1$s IGNORE NULLS ORDER BY %1$s)[SAFE_ORDINAL(GREATEST(1, DIV(COUNT(%1$s) * %2$d + %3$d - 1, %3$d)))]";
    return IntStream.rangeClosed(0, parts)
        .mapToObj(part -> quantile.formatted(value, part, parts))
        .collect(Collectors.joining(", ", "IF(COUNT(" + value + ") = 0, NULL, [", "])"));
  }

  void replace(SqlNode node, String text) {
    String replacement =
        node.flag("parenthesized") && original[node.start()] == '(' ? "(" + text + ")" : text;
    edits.put(node.start(), new Edit(node.end(), replacement));
  }

  String original(SqlNode node) {
    return slice(node.start(), node.end());
  }

  String render(SqlNode node) {
    var text = new StringBuilder();
    int at = node.start();
    for (var edit : edits.subMap(node.start(), node.end()).entrySet()) {
      if (edit.getKey() >= at) {
        text.append(slice(at, edit.getKey())).append(edit.getValue().text());
        at = edit.getValue().end();
      }
    }
    return text.append(slice(at, node.end())).toString();
  }

  /** Evaluates a constant expression of the statement. */
  @Nullable Object constant(SqlNode expression) {
    return new ZetaSql().evaluate("SELECT " + render(expression)).values().get(0).get(0);
  }

  private String slice(int from, int to) {
    return new String(original, from, to - from, UTF_8);
  }
}
