package dev.fleetcast.doubles;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The named constants of a BigQuery ML statement or function. Each that is given must be read. */
final class MlOptions {
  private final Map<String, Object> values = new HashMap<>();
  private final Set<String> unread = new TreeSet<>();

  /** Evaluates a select list whose every item has a name. */
  static MlOptions of(List<String> items) {
    var options = new MlOptions();
    if (items.isEmpty()) {
      return options;
    }
    Rows row = new ZetaSql().evaluate("SELECT " + String.join(", ", items));
    for (int i = 0; i < row.columns.size(); i++) {
      String name = row.columns.get(i).name().toLowerCase(Locale.ROOT);
      if (!options.unread.add(name)) {
        throw ServiceError.invalidQuery("Duplicate option: " + name);
      }
      options.values.put(name, row.values().get(0).get(i));
    }
    return options;
  }

  boolean has(String name) {
    return values.containsKey(name);
  }

  <T> T get(String name, Class<T> type, @Nullable T otherwise) {
    unread.remove(name);
    Object value = has(name) ? values.get(name) : otherwise;
    if (!type.isInstance(value)) {
      throw ServiceError.invalidQuery("Missing or invalid value for " + name + ": " + value);
    }
    return type.cast(value);
  }

  long integer(String name, long otherwise, long least, long most) {
    long value = get(name, Long.class, otherwise);
    require(
        value >= least && value <= most,
        "%s must be from %d to %d, but is %d.".formatted(name, least, most, value));
    return value;
  }

  /** A string or an array of strings. */
  List<String> strings(String name) {
    Object value = get(name, Object.class, List.of());
    return (value instanceof List<?> list ? list : List.of(value))
        .stream().map(String::valueOf).toList();
  }

  double confidence() {
    double level = get("confidence_level", Double.class, 0.95);
    require(level >= 0 && level < 1, "confidence_level must be in the range [0, 1).");
    return level;
  }

  void refuseOthers() {
    require(unread.isEmpty(), "Unsupported option(s): " + unread);
  }

  static void require(boolean holds, String message) {
    if (!holds) {
      throw ServiceError.invalidQuery(message);
    }
  }
}
