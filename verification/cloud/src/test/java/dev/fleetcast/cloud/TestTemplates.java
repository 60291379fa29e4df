package dev.fleetcast.cloud;

import dev.fleetcast.engine.Json;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/**
 * Stand-ins for Google's four templates: one task, and the same declared inputs, which
 * verification/pipelines compares with the real ones.
 */
final class TestTemplates {
  static final List<String> FILES =
      List.of(
          "learn_to_learn_forecasting_pipeline.yaml",
          "time_series_dense_encoder_forecasting_pipeline.yaml",
          "temporal_fusion_transformer_forecasting_pipeline.yaml",
          "sequence_to_sequence_forecasting_pipeline.yaml");

  private TestTemplates() {}

  /** As JSON, which is YAML too. */
  static ObjectNode of(String file) {
    ObjectNode inputs =
        (ObjectNode)
            Json.MAPPER.readTree(TestTemplates.class.getResourceAsStream("workflow-inputs.json"));
    if (FILES.indexOf(file) >= 2) {
      inputs.remove(List.of("quantiles", "enable_probabilistic_inference"));
    }
    if (FILES.indexOf(file) == 2) {
      inputs.remove("num_selected_trials");
    }
    ObjectNode template = Json.MAPPER.createObjectNode();
    template
        .putObject("pipelineInfo")
        .put("name", file.replace("_pipeline.yaml", "").replace('_', '-'));
    template.withObject("/root/inputDefinitions").set("parameters", inputs);
    template.withObject("/root/dag/tasks/all/cachingOptions").put("enableCache", true);
    return template;
  }

  /** Stands in for the Python of Google's image: ENDPOINT -c SCRIPT FILE PROJECT TARGET KEY. */
  public static void main(String[] args) throws IOException, InterruptedException {
    String[] target = args[5].split("/", 4);
    String name = URLEncoder.encode(target[3], StandardCharsets.UTF_8);
    var upload =
        HttpRequest.newBuilder(
                URI.create(
                    args[0]
                        + "/upload/storage/v1/b/"
                        + target[2]
                        + "/o?uploadType=media&name="
                        + name))
            .POST(HttpRequest.BodyPublishers.ofString(of(args[3]).toString()));
    var client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    System.out.println(client.send(upload.build(), HttpResponse.BodyHandlers.ofString()).body());
  }
}
