package dev.fleetcast.cloud;

import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import dev.fleetcast.doubles.vertex.Image;
import dev.fleetcast.pipeline.ForecastPipeline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * Runs each model in both modes on Google's real templates, which our own script takes from the
 * installed package, and writes the requests for verification/pipelines/test_automl.py to judge.
 */
@EnabledIfSystemProperty(named = AutoMlRequestsTest.FOLDER, matches = ".+")
class AutoMlRequestsTest extends AutoMlFixture {
  static final String FOLDER = "fleetcast.requests.folder";

  private static final List<String> MODELS =
      List.of("vertex_l2l", "vertex_tide", "vertex_tft", "vertex_seq2seq");

  @Test
  void writesWhatTheServiceReceives() throws IOException {
    vertex.containers.addImage(
        ForecastPipeline.COMPONENTS_IMAGE,
        Image.running(List.of())
            .withProgram("python3", List.of(System.getProperty("fleetcast.python")))
            .withEnvironment(
                Map.of(
                    "STORAGE_EMULATOR_HOST",
                    vertex.cloud.services.storageEndpoint(),
                    "GOOGLE_APPLICATION_CREDENTIALS",
                    folder.resolve("none.json").toString())));
    String workflowOnly =
        """
        {"max_num_trials": 2, "max_parallel_trial_count": 2, "trainer_machine_type": "n1-standard-8",
         "trainer_replica_count": 1, "dataflow_machine_type": "n1-standard-4", "dataflow_max_num_workers": 2}""";
    List<String> names =
        MODELS.stream()
            .flatMap(model -> List.of(model + "@flow", model + "@job").stream())
            .toList();
    List<String> settings =
        new ArrayList<>(
            List.of(
                "compute.automl_templates=null",
                "compute.budget_usd=1000",
                "backtest.enabled=false",
                "cloud.labels.team=demand",
                "cloud.kms_key=projects/test-project/locations/us-central1/keyRings/ring/cryptoKeys/key",
                "cloud.service_account=runs@test-project.iam.gserviceaccount.com",
                "cloud.network=projects/12/global/networks/vpc",
                "cloud.dataflow_subnetwork=regions/us-central1/subnetworks/private",
                "cloud.dataflow_use_public_ips=false",
                "model_params.vertex_l2l={\"enable_probabilistic_inference\": true, \"window_max_count\": 5000}",
                "model_params.vertex_tide={\"optimization_objective\": \"minimize-quantile-loss\", \"quantiles\": [0.1, 0.5, 0.9]}",
                "model_params.vertex_tide.enable_explainability=true",
                "model_params.vertex_tft={\"holiday_regions\": [\"US\"], \"window_stride_length\": 2}"));
    for (String model : MODELS) {
      settings.add("model_params." + model + "@flow=" + workflowOnly);
      settings.add("model_params." + model + "@job.automl_mode=training_job");
    }
    setUp(String.join(",", names), settings.toArray(String[]::new));

    vertex.succeed("run");

    assertTrainings(names.size());
    List<Message> requests = automl.requests();
    for (int i = 0; i < requests.size(); i++) {
      Message request = requests.get(i);
      Files.writeString(
          Path.of(
              System.getProperty(FOLDER),
              request.getDescriptorForType().getName() + "-" + i + ".json"),
          JsonFormat.printer().print(request));
    }
  }
}
