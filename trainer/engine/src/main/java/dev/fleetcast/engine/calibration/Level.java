package dev.fleetcast.engine.calibration;

import java.math.BigDecimal;

/**
 * A probability.
 *
 * @param normal its quantile in a normal distribution whose 80% band runs from -1 to 1
 * @param label as the {@code quantiles} column writes it
 */
public record Level(double probability, double normal, String label) {
  public static final Level LOWER = of(0.1);

  public static final Level UPPER = of(0.9);

  public static Level of(double probability) {
    return new Level(
        probability, normalAt(probability), BigDecimal.valueOf(probability).toPlainString());
  }

  static double normalAt(double probability) {
    // As 1 - 0.9 is not quite 0.1, each side has its own unit.
    return tukey(probability) / (probability < 0.5 ? -tukey(0.1) : tukey(0.9));
  }

  /** Tukey's lambda distribution at 0.14, which is within 2% of the normal from 0.001 to 0.999. */
  private static double tukey(double probability) {
    return StrictMath.pow(probability, 0.14) - StrictMath.pow(1 - probability, 0.14);
  }
}
