package dev.fleetcast.automl.staging;

import dev.fleetcast.models.Driver;

/**
 * A declared covariate, as it is staged.
 *
 * @param index its place among the run's covariates
 * @param name as the config spells it, which is its name in the tables that a service reads
 * @param role future, past or static
 * @param categorical whether it is staged as STRING, and not as FLOAT64
 */
public record Covariate(int index, String name, Driver.Role role, boolean categorical) {
  /** Its name in the grid and the cuts, where no user's name can meet one of ours. */
  public String column() {
    return "c" + index;
  }

  boolean isStatic() {
    return role == Driver.Role.STATIC;
  }
}
