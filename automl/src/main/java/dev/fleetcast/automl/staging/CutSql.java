package dev.fleetcast.automl.staging;

import static java.util.Objects.requireNonNull;

import dev.fleetcast.bigquery.Sql;
import dev.fleetcast.engine.Text;
import dev.fleetcast.engine.backtest.FoldPlan;
import dev.fleetcast.engine.config.DataConfig;
import dev.fleetcast.engine.config.TableName;
import dev.fleetcast.engine.store.Manifest;
import dev.fleetcast.models.Driver;
import java.util.List;
import java.util.stream.Collectors;

/**
 * One {@link Cut} of the grid, with its gaps filled from its own history alone. After the cutoff it
 * holds only times and the covariates that are known ahead. Its columns:
 *
 * <ul>
 *   <li>{@code id}, {@code t} (microseconds) and {@code shown}, the time that a service sees;
 *   <li>{@code step}: 0 at the last known value. {@code ahead}: 0 at the cutoff;
 *   <li>{@code y}: the last known value is repeated up to the cutoff, and NULL follows;
 *   <li>{@code wanted}: whether the engine forecasts this series here. If not, it ends at step 0;
 *   <li>each covariate, with no NULL but a past one's after the cutoff.
 * </ul>
 */
final class CutSql {
  private static final String CUT =
      """
      WITH cutoffs AS (
        SELECT id, ${trainTo} AS train_to, ${wanted} AS wanted, ${end} AS forecast_to
        FROM ${grid}
        GROUP BY id, observed, origin
      ), histories AS (
        SELECT id, train_to, wanted, forecast_to, MIN(pos) AS first_known, MAX(pos) AS last_known,
          COUNT(*) AS known, MIN(y) AS lowest, MAX(y) AS highest
        FROM ${grid} JOIN cutoffs USING (id)
        WHERE pos >= train_to - ${window} AND pos < train_to AND y IS NOT NULL
        GROUP BY id, train_to, wanted, forecast_to
      ), seen AS (
        SELECT id, pos, t, wanted, known, lowest, highest, last_known - first_known + 1 AS periods,
          pos - last_known AS step, pos - train_to + 1 AS ahead,
          IF(pos < train_to, y, NULL) AS y${visible}
        FROM ${grid} JOIN histories USING (id)
        WHERE pos >= first_known AND pos < IF(wanted, forecast_to, train_to)
      ), gappy AS (
        SELECT id, pos, y, periods FROM seen WHERE step <= 0 AND known < periods
      ), ${bridge}, usual AS (
        SELECT id${commonest}
        FROM (SELECT id${histories} FROM seen WHERE ahead <= 0 GROUP BY id)
      )
      SELECT id, t, ${shown} AS shown, step, ahead, wanted,
        IF(ahead > 0, NULL, COALESCE(y, LEAST(highest, GREATEST(lowest, filled)), ${carriedTarget})) AS y${filled}
      FROM seen JOIN usual USING (id) LEFT JOIN (SELECT id, pos, filled FROM bridged) USING (id, pos)
      WHERE wanted OR step <= 0""";

  private static final String CARRIED =
      "LAST_VALUE(%s IGNORE NULLS) OVER (PARTITION BY id ORDER BY pos%s ROWS UNBOUNDED PRECEDING)";

  private static final String COMMONEST_LEVEL =
      "(SELECT level FROM UNNEST(%1$s) AS level GROUP BY level ORDER BY COUNT(*) DESC, level LIMIT 1)";

  /** NULL for a number that is not a flag. */
  private static final String COMMONEST_FLAG =
      "IF(LOGICAL_AND(%1$s IN (0, 1)), IF(AVG(%1$s) > 0.5, 1, 0), NULL)";

  private CutSql() {}

  static String of(Manifest manifest, Cut cut, TableName grid) {
    List<Covariate> covariates = Covariate.all(manifest);
    List<Covariate> dynamic = covariates.stream().filter(each -> !each.isStatic()).toList();
    return bounds(Template.of(CUT), manifest, cut)
        .with("grid", Sql.table(grid))
        .with(
            "bridge",
            BridgeSql.of(manifest.config().data().gridPolicy(), manifest.profile().seasonLength()))
        .with("shown", CalendarSql.of(manifest.profile().frequency()).shown("t"))
        .with("carriedTarget", CARRIED.formatted("y", ""))
        .withMore("visible", covariates, CutSql::visible)
        .withMore("histories", dynamic, CutSql::history)
        .withMore("commonest", dynamic, CutSql::commonest)
        .withMore("filled", covariates, CutSql::filled)
        .fill();
  }

  /** As {@link FoldPlan#foldsOf} has them. */
  private static Template bounds(Template sql, Manifest manifest, Cut cut) {
    if (cut.isFuture()) {
      return sql.with("trainTo", "origin")
          .with("wanted", true)
          .with("end", "origin + " + cut.horizon())
          .with("window", 2L * DataConfig.MAX_POINTS);
    }
    FoldPlan plan = requireNonNull(manifest.foldPlan());
    long cutoff = plan.cutoffs().get(cut.fold());
    String achieved =
        plan.cutoffs().stream()
            .map(each -> "IF(" + hasFold(plan, each) + ", 1, 0)")
            .collect(Collectors.joining(" + "));
    return sql.with("trainTo", trainTo(cutoff))
        .with("wanted", hasFold(plan, cutoff) + " AND " + achieved + " >= " + plan.leastFolds())
        .with("end", Text.format("LEAST(observed, %s + %d)", trainTo(cutoff), cut.steps()))
        .with("window", plan.window());
  }

  private static String trainTo(long cutoff) {
    return "COUNTIF(t <= " + cutoff + ")";
  }

  private static String hasFold(FoldPlan plan, long cutoff) {
    return Text.format(
        "%1$s >= %2$d AND %1$s + %3$d < observed",
        trainTo(cutoff), plan.minTrainFloor(), plan.gap());
  }

  private static String visible(Covariate covariate) {
    return covariate.role() == Driver.Role.PAST
        ? "IF(pos < train_to, %1$s, NULL) AS %1$s".formatted(covariate.column())
        : covariate.column();
  }

  private static String history(Covariate covariate) {
    String summary = covariate.categorical() ? "ARRAY_AGG(%1$s IGNORE NULLS)" : COMMONEST_FLAG;
    return (summary + " AS %1$s").formatted(covariate.column());
  }

  private static String commonest(Covariate covariate) {
    String value = covariate.categorical() ? COMMONEST_LEVEL : "%1$s";
    return (value + " AS commonest_%1$s").formatted(covariate.column());
  }

  private static String filled(Covariate covariate) {
    String column = covariate.column();
    if (covariate.isStatic()) {
      return column;
    }
    String otherwise =
        covariate.categorical()
            ? "''"
            : CARRIED.formatted(column, "") + ", " + CARRIED.formatted(column, " DESC") + ", 0";
    String value = "COALESCE(%1$s, commonest_%1$s, %2$s)".formatted(column, otherwise);
    return (covariate.role() == Driver.Role.PAST ? "IF(ahead > 0, NULL, " + value + ")" : value)
        + " AS "
        + column;
  }
}
