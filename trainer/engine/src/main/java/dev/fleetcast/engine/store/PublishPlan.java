package dev.fleetcast.engine.store;

import dev.fleetcast.engine.registry.Table;
import java.util.List;

/** The files that a run publishes. The first attempt writes it, and every later one follows it. */
public record PublishPlan(List<Part> parts) {
  public List<Part> of(Table table) {
    return parts.stream().filter(part -> part.table() == table).toList();
  }
}
