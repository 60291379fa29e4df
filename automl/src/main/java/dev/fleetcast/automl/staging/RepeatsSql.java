package dev.fleetcast.automl.staging;

import dev.fleetcast.engine.Text;
import dev.fleetcast.engine.config.DataConfig.Duplicates;
import java.util.List;

/** Makes one row of the source's rows that share an id and a time, as the engine does. */
final class RepeatsSql {
  private static final String PERIODS =
      """
      SELECT id, t, ${target} AS y, IFNULL(${undecided}, FALSE) AS undecided,
          IFNULL(${stockOut}, FALSE) AS stock_out, MAX(end_t) AS end_t${covariates}
        FROM ${rows}
        GROUP BY id, t""";

  /** An empty order leaves every row with a target in the running. */
  private static final String CANDIDATES =
      """
      (SELECT *, IF(
            COUNTIF(y IS NOT NULL AND row_order IS NULL) OVER (PARTITION BY id, t) > 0
              OR row_order = MAX(IF(y IS NULL, NULL, row_order)) OVER (PARTITION BY id, t),
            y, NULL) AS candidate
          FROM source_rows)""";

  private RepeatsSql() {}

  /** Reads {@code source_rows}. A period that the rule cannot settle is {@code undecided}. */
  static String periods(Duplicates rule, List<Covariate> covariates) {
    boolean last = rule == Duplicates.LAST;
    return Template.of(PERIODS)
        .with("rows", last ? CANDIDATES : "source_rows")
        .with(
            "target",
            switch (rule) {
              case FAIL, SUM -> "SUM(y)";
              case MEAN -> "AVG(y)";
              case LAST -> "MAX(candidate)";
            })
        .with(
            "undecided",
            switch (rule) {
              case FAIL -> "COUNT(*) > 1";
              case SUM, MEAN -> "IS_NAN(SUM(y))";
              case LAST -> "MIN(candidate) != MAX(candidate)";
            })
        .with("stockOut", last ? latest("stock_out") : "LOGICAL_OR(stock_out)")
        .withMore("covariates", covariates, each -> merged(each, last) + " AS " + each.column())
        .fill();
  }

  private static String merged(Covariate covariate, boolean last) {
    if (!covariate.categorical()) {
      return last ? latest(covariate.column()) : "AVG(" + covariate.column() + ")";
    }
    String named = "NULLIF(" + covariate.column() + ", '')";
    return "IFNULL(" + (last ? latest(named) : "MIN(" + named + ")") + ", '')";
  }

  private static String latest(String value) {
    return Text.format(
        "ARRAY_AGG(%1$s ORDER BY %1$s IS NULL, row_order DESC, %1$s DESC LIMIT 1)[OFFSET(0)]",
        value);
  }
}
