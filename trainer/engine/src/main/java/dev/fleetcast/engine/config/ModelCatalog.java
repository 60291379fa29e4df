package dev.fleetcast.engine.config;

import dev.fleetcast.models.catalog.Models;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Every model that a config can name: ours, and those of cloud services. */
public final class ModelCatalog {
  /**
   * One model.
   *
   * @param defaults its record of parameters; a {@link Forecaster} unless a service fits it
   */
  public record Entry(String name, String description, Object defaults) {}

  private ModelCatalog() {}

  /** The model that a name such as {@code lightgbm@short} is a variant of, or the name itself. */
  public static String baseOf(String name) {
    return StringUtils.substringBefore(name, "@");
  }

  /** In the order to list them. */
  public static List<Entry> all() {
    return Stream.concat(
            Models.all().stream()
                .map(our -> new Entry(our.name(), our.description(), our.defaults())),
            CloudModels.all().stream())
        .toList();
  }
}
