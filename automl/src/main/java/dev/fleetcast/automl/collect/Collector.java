package dev.fleetcast.automl.collect;

import dev.fleetcast.automl.BranchRun;
import dev.fleetcast.automl.staging.Stage;
import dev.fleetcast.automl.staging.Template;
import dev.fleetcast.bigquery.ArrowReads;
import dev.fleetcast.bigquery.Sql;
import dev.fleetcast.engine.Text;
import dev.fleetcast.engine.branch.BranchForecast;
import dev.fleetcast.engine.config.TableName;
import dev.fleetcast.engine.shard.Chunk;
import dev.fleetcast.engine.source.IdRange;
import dev.fleetcast.engine.source.ReadExpiredException;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Turns a service's tables into the branch's parts, a few chunks at a time. */
public final class Collector {
  /** The numbers held at once, unless one chunk has more. */
  private static final long MOST_VALUES = 8_000_000;

  /** A time, a mean, a baseline and up to five quantiles. */
  private static final int VALUES_PER_STEP = 8;

  /** Every period that the engine wants has a row, so that a missing forecast shows. */
  private static final String COLLECTED =
      """
      SELECT id AS ${id}, ahead - ${gap} - 1 AS place, t, mean, levels, quantiles, parts, reason
      FROM (SELECT id, t, ahead, ${key} FROM ${cut} WHERE ahead > ${gap})
      LEFT JOIN (${forecasts}) USING (id, ${key})
      LEFT JOIN (SELECT id, MIN(reason) AS reason FROM (${reasons}) WHERE reason != '' GROUP BY id) USING (id)""";

  private final Stage stage;
  private final BranchRun run;

  public Collector(Stage stage) {
    this.stage = stage;
    run = stage.run();
  }

  /** Writes every chunk from the tables of batch predictions. */
  public void collectBatches(List<BatchOutput> outputs) {
    collect(outputs.stream().map(output -> output.read(stage)).toList());
  }

  /** Writes every chunk. A series with a period missing is failed, with the service's reason. */
  public void collect(List<ServiceOutput> outputs) {
    List<TableName> tables = outputs.stream().map(this::collected).toList();
    long valuesPerSeries =
        outputs.stream()
            .mapToLong(
                each -> (long) each.cut().horizon() * (VALUES_PER_STEP + each.partNames().size()))
            .sum();
    for (List<Chunk> group : groups(valuesPerSeries)) {
      IdRange ids =
          new IdRange(group.get(0).ids().first(), group.get(group.size() - 1).ids().last());
      NavigableMap<String, List<BranchForecast>> byId = new TreeMap<>(IdRange.ORDER);
      for (int i = 0; i < outputs.size(); i++) {
        for (BranchForecast forecast : read(outputs.get(i), tables.get(i), ids)) {
          byId.computeIfAbsent(forecast.id(), id -> new ArrayList<>()).add(forecast);
        }
      }
      for (Chunk chunk : group) {
        run.parts()
            .write(
                chunk,
                byId.subMap(chunk.ids().first(), true, chunk.ids().last(), true).values().stream()
                    .flatMap(List::stream)
                    .toList());
      }
    }
  }

  private TableName collected(ServiceOutput output) {
    return stage.table(
        Stage.Item.COLLECTED,
        output.cut(),
        () ->
            Template.of(COLLECTED)
                .with("id", Stage.ID)
                .with("gap", output.cut().gap())
                .with("key", output.key())
                .with("cut", Sql.table(stage.cut(output.cut())))
                .with("forecasts", output.forecasts())
                .with(
                    "reasons",
                    output.reasons().isEmpty()
                        ? "SELECT '' AS id, '' AS reason"
                        : String.join(" UNION ALL ", output.reasons()))
                .fill());
  }

  private List<List<Chunk>> groups(long valuesPerSeries) {
    List<List<Chunk>> groups = new ArrayList<>();
    long held = 0;
    for (Chunk chunk : run.manifest().chunks()) {
      long values = chunk.series() * valuesPerSeries;
      if (groups.isEmpty() || held + values > MOST_VALUES) {
        groups.add(new ArrayList<>());
        held = 0;
      }
      groups.get(groups.size() - 1).add(chunk);
      held += values;
    }
    return groups;
  }

  private List<BranchForecast> read(ServiceOutput output, TableName table, IdRange ids) {
    ArrowReads reads =
        new ArrowReads(
            run.cloud(),
            run.cloud().patience(),
            table.project(),
            run.config().compute().readMaxStreams());
    String range =
        Text.format(
            "%1$s >= %2$s AND %1$s <= %3$s", Stage.ID, Sql.text(ids.first()), Sql.text(ids.last()));
    return ReadExpiredException.restarting(
        () -> {
          CollectedRows rows = new CollectedRows(output);
          reads.read(new ArrowReads.Selection(table, null, List.of(), range), () -> rows);
          return rows.forecasts();
        });
  }
}
