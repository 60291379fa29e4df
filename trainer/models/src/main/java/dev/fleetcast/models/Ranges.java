package dev.fleetcast.models;

/** Refuses a model's parameter that is out of its range, by the name that a config gives it. */
public final class Ranges {
  private Ranges() {}

  /** Both ends are allowed. */
  public static void between(String name, Number value, Number least, Number most) {
    double number = value.doubleValue();
    if (!(number >= least.doubleValue() && number <= most.doubleValue())) {
      throw new IllegalArgumentException(
          name + " must be from " + least + " to " + most + ", but is " + value);
    }
  }

  /** Above 0 and at most 1. */
  public static void share(String name, double value) {
    if (!(value > 0 && value <= 1)) {
      throw new IllegalArgumentException(name + " must be above 0 and at most 1, but is " + value);
    }
  }
}
