package dev.fleetcast.engine.config;

import dev.fleetcast.engine.InputException;
import dev.fleetcast.engine.Text;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.catalog.Models;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Turns a model's name and parameters into its forecaster. */
final class ModelParameters {
  private ModelParameters() {}

  static Forecaster bind(String model, JsonNode parameters) {
    for (Models.Entry entry : Models.all()) {
      if (entry.name().equals(model)) {
        return Binder.bind(entry.defaults(), parameters, "model_params." + model + ".");
      }
    }
    List<String> names = Models.all().stream().map(Models.Entry::name).toList();
    throw new InputException(
        Text.format(
            "Unknown model %s. The nearest is \"%s\" (all models: %s).",
            Text.quote(String.valueOf(model)),
            Text.nearest(String.valueOf(model), names),
            String.join(", ", names)));
  }
}
