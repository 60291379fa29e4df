package dev.fleetcast.automl.staging;

import dev.fleetcast.engine.config.DataConfig.GridPolicy;
import dev.fleetcast.models.Bridge;
import org.jspecify.annotations.Nullable;

/**
 * The engine's {@link Bridge}s, as a chain of named queries. It reads {@code gappy (id, pos, y,
 * periods)}, in which each series starts and ends with a known value, and ends in {@code bridged}.
 */
final class BridgeSql {
  private static final int SEASONAL_PASSES = 3;

  /** The same rows with each one's known neighbours, less their part of the seasonal pattern. */
  private static final String NEIGHBOURS =
      """
      (SELECT id, pos, y, periods, pattern,
          LAST_VALUE(y - pattern IGNORE NULLS) OVER (PARTITION BY id ORDER BY pos ROWS UNBOUNDED PRECEDING) AS y0,
          LAST_VALUE(IF(y IS NULL, NULL, pos) IGNORE NULLS) OVER (PARTITION BY id ORDER BY pos ROWS UNBOUNDED PRECEDING) AS pos0,
          LAST_VALUE(y - pattern IGNORE NULLS) OVER (PARTITION BY id ORDER BY pos DESC ROWS UNBOUNDED PRECEDING) AS y1,
          LAST_VALUE(IF(y IS NULL, NULL, pos) IGNORE NULLS) OVER (PARTITION BY id ORDER BY pos DESC ROWS UNBOUNDED PRECEDING) AS pos1
        FROM ${patterned})""";

  private static final String LINE =
      "y0 + SAFE_DIVIDE(y1 - y0, pos1 - pos0) * (pos - pos0) + pattern";

  /** A phase's mean distance from the centred moving average, by its known values if it has any. */
  private static final String PATTERN =
      """
      (SELECT id, pos, y, periods, IF(periods < 2 * ${season}, 0, IFNULL(
            AVG(IF(y IS NULL, NULL, distance)) OVER (PARTITION BY id, MOD(pos, ${season})),
            AVG(distance) OVER (PARTITION BY id, MOD(pos, ${season})))) AS pattern
          FROM (SELECT id, pos, y, periods, filled - (
              SUM(filled) OVER (PARTITION BY id ORDER BY pos ROWS BETWEEN ${half} PRECEDING AND ${half} FOLLOWING)
              - ${endDiscount} * (LAG(filled, ${half}) OVER (PARTITION BY id ORDER BY pos)
                + LEAD(filled, ${half}) OVER (PARTITION BY id ORDER BY pos))) / ${season} AS distance
            FROM ${previous}))""";

  private BridgeSql() {}

  static String of(@Nullable GridPolicy policy, int seasonLength) {
    boolean seasonal =
        seasonLength > 1 && policy != GridPolicy.FFILL && policy != GridPolicy.LINEAR;
    int passes = seasonal ? SEASONAL_PASSES : 0;
    StringBuilder chain =
        new StringBuilder(
            pass(
                0,
                passes,
                policy == GridPolicy.FFILL ? "y0" : LINE,
                "(SELECT *, 0 AS pattern FROM gappy)"));
    for (int pass = 1; pass <= passes; pass++) {
      String patterned =
          Template.of(PATTERN)
              .with("season", seasonLength)
              .with("half", seasonLength / 2)
              .with("endDiscount", seasonLength % 2 == 0 ? "0.5" : "0")
              .with("previous", name(pass - 1, passes))
              .fill();
      chain.append(", ").append(pass(pass, passes, LINE, patterned));
    }
    return chain.toString();
  }

  private static String pass(int pass, int passes, String fill, String patterned) {
    return Template.of(
            "${name} AS (\n  SELECT id, pos, y, periods, IFNULL(y, ${fill}) AS filled\n  FROM ${neighbours}\n)")
        .with("name", name(pass, passes))
        .with("fill", fill)
        .with("neighbours", Template.of(NEIGHBOURS).with("patterned", patterned).fill())
        .fill();
  }

  private static String name(int pass, int passes) {
    return pass == passes ? "bridged" : "pass" + pass;
  }
}
