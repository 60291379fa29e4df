package dev.fleetcast.automl;

/** Leads from a cloud model's record of parameters to its branch. */
public final class Branches {
  private Branches() {}

  /** For an entry of {@code RunConfig.cloudModels()}. */
  public static Branch of(String model, Object settings) {
    throw new IllegalArgumentException("No service fits " + settings);
  }
}
