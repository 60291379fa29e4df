package dev.fleetcast.engine.config;

import java.util.List;

/** The models that a cloud service fits, each in a branch of its own. */
public final class CloudModels {
  private CloudModels() {}

  /** Every such model, in the order to list them. */
  public static List<ModelCatalog.Entry> all() {
    return List.of(
        automl("vertex_l2l", "an architecture search"),
        automl("vertex_tide", "a dense encoder (TiDE)"),
        automl("vertex_tft", "a temporal fusion transformer"),
        automl("vertex_seq2seq", "a sequence-to-sequence network"),
        new ModelCatalog.Entry(
            "arima_plus",
            "BigQuery ML fits ARIMA_PLUS, with any future covariates. Is billed.",
            ArimaPlusSettings.DEFAULTS),
        new ModelCatalog.Entry(
            "timesfm",
            "BigQuery runs Google's pretrained TimesFM. Is billed.",
            TimesFmSettings.DEFAULTS));
  }

  private static ModelCatalog.Entry automl(String name, String method) {
    return new ModelCatalog.Entry(
        name,
        "Vertex AI trains " + method + " on all series. Takes hours, and is billed.",
        AutoMlSettings.DEFAULTS);
  }
}
