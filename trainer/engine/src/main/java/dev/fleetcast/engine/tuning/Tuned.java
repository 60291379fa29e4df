package dev.fleetcast.engine.tuning;

import static java.util.Objects.requireNonNull;

import dev.fleetcast.engine.Json;
import dev.fleetcast.models.Forecaster;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a search chose.
 *
 * @param values the searched parameters, as a JSON object
 */
public record Tuned(String values, int trials, long fits) {
  /** For history that is too short to search on. */
  static final Tuned NOT = new Tuned("{}", 0, 0);

  public Forecaster applyTo(Forecaster authored) {
    return requireNonNull(
        new Space(authored, Set.of()).with((ObjectNode) Json.MAPPER.readTree(values)));
  }

  /** Its columns of {@code forecast_metadata}. */
  public Map<String, String> notes() {
    return trials == 0
        ? Map.of("hpo_scoring", "untuned", "n_hpo_fits", "0")
        : Map.of(
            "hpo_scoring", "held_out", "n_hpo_fits", Long.toString(fits), "hpo_params", values);
  }
}
