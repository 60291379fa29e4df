package dev.fleetcast.engine.summary;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.fleetcast.engine.Json;
import dev.fleetcast.engine.Text;
import dev.fleetcast.engine.fit.Cell;
import dev.fleetcast.engine.fit.Outcome;
import dev.fleetcast.engine.grid.Gridded;
import dev.fleetcast.engine.metrics.Metric;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What happened to the series of a chunk or, merged in chunk order, of a run. */
public final class Tally {
  /** How many series had one kind of fault, and the first of them. */
  public record Failures(long series, String firstId, String detail) {
    Failures plus(Failures later) {
      return new Failures(series + later.series, firstId, detail);
    }
  }

  @JsonProperty private long forecast;
  @JsonProperty private long inactive;
  @JsonProperty private long absentDates;
  @JsonProperty private long emptyTargets;
  @JsonProperty private long repeatedRows;
  @JsonProperty private Map<String, Failures> failures = new TreeMap<>();
  @JsonProperty private Map<String, ModelTally> models = new LinkedHashMap<>();

  public void addFitted(
      String id, Gridded.Repairs repairs, List<Cell> cells, Metric decisionMetric) {
    if (cells.stream().noneMatch(cell -> cell.outcome() instanceof Outcome.Forecasted)) {
      addFailed(
          id,
          new Gridded.Failed(
              Gridded.Fault.NOT_FINITE, ((Outcome.Failed) cells.get(0).outcome()).reason()));
      return;
    }
    forecast++;
    absentDates += repairs.absent();
    emptyTargets += repairs.empty();
    repeatedRows += repairs.repeats();
    cells.forEach(
        cell -> models.merge(cell.model(), ModelTally.of(cell, decisionMetric), ModelTally::plus));
  }

  public void addInactive() {
    inactive++;
  }

  public void addFailed(String id, Gridded.Failed failure) {
    failures.merge(
        Json.name(failure.fault()), new Failures(1, id, failure.detail()), Failures::plus);
  }

  public void add(Tally later) {
    forecast += later.forecast;
    inactive += later.inactive;
    absentDates += later.absentDates;
    emptyTargets += later.emptyTargets;
    repeatedRows += later.repeatedRows;
    later.failures.forEach((fault, more) -> failures.merge(fault, more, Failures::plus));
    later.models.forEach((model, more) -> models.merge(model, more, ModelTally::plus));
  }

  /** The series that got a forecast. */
  public long forecast() {
    return forecast;
  }

  public long inactive() {
    return inactive;
  }

  public long failed() {
    return failures.values().stream().mapToLong(Failures::series).sum();
  }

  public long absentDates() {
    return absentDates;
  }

  public long emptyTargets() {
    return emptyTargets;
  }

  public long repeatedRows() {
    return repeatedRows;
  }

  /** One line for each kind of fault, with an example. */
  public List<String> describeFailures() {
    return failures.entrySet().stream()
        .map(
            fault ->
                Text.format(
                    "  %s, %,d series, such as %s: %s.",
                    fault.getKey(),
                    fault.getValue().series(),
                    Text.quote(fault.getValue().firstId()),
                    fault.getValue().detail()))
        .toList();
  }

  /** The models, best first; the config's order settles ties. */
  public List<Map.Entry<String, ModelTally>> leaderboard(Metric decisionMetric) {
    return models.entrySet().stream()
        .sorted(
            Comparator.comparingDouble(
                model -> decisionMetric.loss(model.getValue().decision().value())))
        .toList();
  }
}
