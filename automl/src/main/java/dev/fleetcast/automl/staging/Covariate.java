package dev.fleetcast.automl.staging;

import dev.fleetcast.engine.source.CovariateFacts;
import dev.fleetcast.engine.store.Manifest;
import dev.fleetcast.models.Driver;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A declared covariate, as it is staged.
 *
 * @param index its place among the run's covariates
 * @param role future, past or static
 */
public record Covariate(int index, CovariateFacts facts, Driver.Role role) {
  /** The future ones, then the past, then the static. */
  static List<Covariate> all(Manifest manifest) {
    List<CovariateFacts> facts = manifest.profile().covariates();
    return IntStream.range(0, facts.size())
        .mapToObj(
            i ->
                new Covariate(
                    i, facts.get(i), manifest.config().features().roleOf(facts.get(i).name())))
        .toList();
  }

  /** As the config spells it, which is its name in the tables that a service reads. */
  public String name() {
    return facts.name();
  }

  /** Whether it is staged as STRING, and not as FLOAT64. */
  public boolean categorical() {
    return facts.isCategory();
  }

  /** Its name in the grid and the cuts, where no user's name can meet one of ours. */
  public String column() {
    return "c" + index;
  }

  boolean isStatic() {
    return role == Driver.Role.STATIC;
  }
}
