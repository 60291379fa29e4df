package dev.fleetcast.engine.summary;

/** A sum and its weight, so that chunks' means can be merged. */
public record Ratio(double sum, double weight) {
  static final Ratio EMPTY = new Ratio(0, 0);

  /** One value of a mean; an undefined one is left out. */
  static Ratio of(double value) {
    return Double.isNaN(value) ? EMPTY : new Ratio(value, 1);
  }

  Ratio plus(Ratio other) {
    return new Ratio(sum + other.sum, weight + other.weight);
  }

  /** NaN if there is nothing to average. */
  public double value() {
    return weight == 0 ? Double.NaN : sum / weight;
  }
}
