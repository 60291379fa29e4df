package dev.fleetcast.engine.config;

import dev.fleetcast.engine.InputException;
import dev.fleetcast.engine.Text;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Turns a model's name and parameters into its record. */
final class ModelParameters {
  private ModelParameters() {}

  static Object bind(String model, JsonNode parameters) {
    for (ModelCatalog.Entry entry : ModelCatalog.all()) {
      if (entry.name().equals(model)) {
        return Binder.bind(entry.defaults(), parameters, "model_params." + model + ".");
      }
    }
    List<String> names = ModelCatalog.all().stream().map(ModelCatalog.Entry::name).toList();
    throw new InputException(
        Text.format(
            "Unknown model %s. The nearest is \"%s\" (all models: %s).",
            Text.quote(String.valueOf(model)),
            Text.nearest(String.valueOf(model), names),
            String.join(", ", names)));
  }
}
