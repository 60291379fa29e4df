package dev.fleetcast.engine.source;

import java.util.List;

/**
 * What a scan learns of one covariate.
 *
 * @param levels none for a number; for a category the empty text, then its values in {@link
 *     IdRange#ORDER}. A value's position is its code
 * @param emptyIsLevel whether it is a category that is empty on some row with a target
 * @param median for a static number, that of the series which have one; else 0
 */
public record CovariateFacts(
    String name, List<String> levels, boolean emptyIsLevel, double median) {
  public boolean isCategory() {
    return !levels.isEmpty();
  }
}
