package dev.fleetcast.engine.config;

import java.util.List;

/** The models that a cloud service fits, each in a branch of its own. */
public final class CloudModels {
  private CloudModels() {}

  /** Every such model, in the order to list them. */
  public static List<ModelCatalog.Entry> all() {
    return List.of();
  }
}
