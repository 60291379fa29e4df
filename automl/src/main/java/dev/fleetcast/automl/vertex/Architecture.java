package dev.fleetcast.automl.vertex;

import java.util.Locale;
import org.apache.commons.lang3.StringUtils;

/** The four models, under the names that Google's two interfaces give them. */
enum Architecture {
  VERTEX_L2L("learn_to_learn", "automl_time_series"),
  VERTEX_TIDE("time_series_dense_encoder", "time_series_dense_encoder"),
  VERTEX_TFT("temporal_fusion_transformer", "temporal_fusion_transformer_time_series"),
  VERTEX_SEQ2SEQ("sequence_to_sequence", "seq2seq_plus_time_series");

  private final String workflow;
  private final String managed;

  Architecture(String workflow, String managed) {
    this.workflow = workflow;
    this.managed = managed;
  }

  /** Of a model's name, which may have a variant's tag. */
  static Architecture of(String model) {
    return valueOf(StringUtils.substringBefore(model, "@").toUpperCase(Locale.ROOT));
  }

  String templateFile() {
    return workflow + "_forecasting_pipeline.yaml";
  }

  /** The name that the template gives itself. */
  String pipelineName() {
    return workflow.replace('_', '-') + "-forecasting";
  }

  String taskDefinition() {
    return "gs://google-cloud-aiplatform/schema/trainingjob/definition/"
        + managed
        + "_forecasting_1.0.0.yaml";
  }

  boolean givesQuantiles() {
    return this == VERTEX_L2L || this == VERTEX_TIDE;
  }
}
