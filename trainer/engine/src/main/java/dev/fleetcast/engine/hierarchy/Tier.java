package dev.fleetcast.engine.hierarchy;

import dev.fleetcast.engine.Json;
import dev.fleetcast.engine.config.RunConfig;
import dev.fleetcast.engine.draft.SeriesDraft;
import dev.fleetcast.engine.results.Cell;
import dev.fleetcast.engine.results.Finisher;
import java.util.List;
import java.util.NavigableMap;
import tools.jackson.databind.node.ObjectNode;

/**
 * The leaves, or the aggregates. Sums err unlike their parts, so each learns its weights and bands
 * from its own sample.
 *
 * @param sample by node
 */
record Tier(RunConfig config, NavigableMap<Integer, SeriesDraft> sample, Finisher finisher) {
  static Tier ofLeaves(RunConfig config, NavigableMap<Integer, SeriesDraft> sample) {
    return new Tier(config, sample, new Finisher(config, List.copyOf(sample.values())));
  }

  /** The output's floor and cap are those of one series, not of a sum. */
  static Tier ofAggregates(RunConfig config, NavigableMap<Integer, SeriesDraft> sample) {
    ObjectNode changed = Json.MAPPER.valueToTree(config);
    changed.withObjectProperty("output").putNull("floor").putNull("cap");
    return ofLeaves(Json.MAPPER.treeToValue(changed, RunConfig.class), sample);
  }

  /** The base models' results; none for a series with no frame. */
  List<Cell> cellsOf(SeriesDraft series) {
    return series.frame() == null ? List.of() : finisher.finish(series);
  }

  /** Calibrates reconciled forecasts, which must be neither combined nor shifted again. */
  Finisher calibrating(List<SeriesDraft> reconciled) {
    ObjectNode changed = Json.MAPPER.valueToTree(config);
    changed.withObjectProperty("ensemble").put("enabled", false);
    changed.withObjectProperty("output").putNull("model").put("point_forecast", "raw");
    return new Finisher(Json.MAPPER.treeToValue(changed, RunConfig.class), reconciled);
  }
}
