package dev.fleetcast.engine.registry;

/** A column of a registry table. */
public record Field(String name, Type type, boolean required) {
  /** Named as in GoogleSQL. JSON columns are stored as STRING. */
  public enum Type {
    STRING,
    INT64,
    FLOAT64,
    BOOL,
    DATE,
    TIMESTAMP,
    STRING_ARRAY
  }
}
