package dev.fleetcast.automl.vertex;

import com.google.cloud.aiplatform.v1.ContainerSpec;
import com.google.cloud.aiplatform.v1.CustomJob;
import com.google.cloud.aiplatform.v1.CustomJobSpec;
import dev.fleetcast.automl.BranchRun;
import dev.fleetcast.bigquery.BucketStore;
import dev.fleetcast.engine.InputException;
import dev.fleetcast.engine.RunException;
import dev.fleetcast.engine.Text;
import dev.fleetcast.engine.config.CloudConfig;
import dev.fleetcast.pipeline.ForecastPipeline;
import dev.fleetcast.pipeline.vertex.Requests;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/**
 * Gets Google's definition of a workflow: from the user's folder, or else from the store, to which
 * a small job copies it once from Google's image.
 */
record WorkflowTemplate(Training training) {
  private static final String MACHINE = "e2-standard-4";
  private static final int TIMEOUT_SECONDS = 3_600;

  /** Finds the file without importing the package, which needs more than the image may have. */
  private static final String COPY =
      """
      import importlib.util, sys
      from google.cloud import storage
      name, project, target, key = sys.argv[1:]
      package = importlib.util.find_spec("google_cloud_pipeline_components").submodule_search_locations[0]
      bucket, path = target[len("gs://"):].split("/", 1)
      blob = storage.Client(project).bucket(bucket).blob(path, kms_key_name=None if key == "-" else key)
      blob.upload_from_filename(package + "/preview/automl/forecasting/" + name)
      """;

  /** Whether {@link #load} starts no job. */
  boolean isGiven() {
    return training.run.config().compute().automlTemplates() != null;
  }

  /** The definition, with no task cached: a cache key holds no data, only a table's name. */
  ObjectNode load() {
    String folder = training.run.config().compute().automlTemplates();
    byte[] text = folder == null ? fromImage() : fromFolder(folder);
    String file = training.architecture.templateFile();
    String expected = training.architecture.pipelineName();
    try {
      if (new YAMLMapper().readTree(text) instanceof ObjectNode definition
          && definition.at("/pipelineInfo/name").asString("").equals(expected)) {
        for (JsonNode tasks : definition.findValues("tasks")) {
          for (JsonNode task : tasks) {
            if (task instanceof ObjectNode each) {
              each.putObject("cachingOptions").put("enableCache", false);
            }
          }
        }
        return definition;
      }
    } catch (JacksonException e) {
      throw unfit(file + " is not YAML: " + e.getOriginalMessage().lines().findFirst().orElse(""));
    }
    throw unfit(file + " does not define the pipeline " + expected);
  }

  private byte[] fromFolder(String folder) {
    String file = training.architecture.templateFile();
    String missing = Text.quote(folder) + " has no readable " + file;
    if (folder.startsWith(BucketStore.SCHEME)) {
      return new BucketStore(training.run.cloud(), folder)
          .read(file)
          .orElseThrow(() -> unfit(missing));
    }
    try {
      return Files.readAllBytes(Path.of(folder, file));
    } catch (IOException | InvalidPathException e) {
      throw unfit(missing);
    }
  }

  private byte[] fromImage() {
    BranchRun run = training.run;
    String key =
        "templates/"
            + ForecastPipeline.COMPONENTS_VERSION
            + "/"
            + training.architecture.templateFile();
    String target = run.store().location() + "/" + key;
    Optional<byte[]> stored = run.store().read(key);
    if (stored.isPresent()) {
      return stored.get();
    }
    training.jobs.finish(
        new PaidJobs.Order(
            "get-template",
            1,
            attempt -> training.vertex.calls().create(copy(target, attempt.labels()))),
        unused -> {});
    return run.store()
        .read(key)
        .orElseThrow(
            () ->
                new RunException(
                    "Google's template did not arrive at "
                        + target
                        + ". Set compute.automl_templates."));
  }

  private CustomJob copy(String target, Map<String, String> labels) {
    CloudConfig cloud = training.run.config().cloud();
    CustomJob.Builder job =
        CustomJob.newBuilder()
            .setDisplayName(training.displayName("get-template"))
            .putAllLabels(labels);
    Requests.encryption(cloud).ifPresent(job::setEncryptionSpec);
    CustomJobSpec.Builder spec =
        job.getJobSpecBuilder()
            .setServiceAccount(Objects.requireNonNullElse(cloud.serviceAccount(), ""))
            .setNetwork(Objects.requireNonNullElse(cloud.network(), ""));
    spec.getSchedulingBuilder().getTimeoutBuilder().setSeconds(TIMEOUT_SECONDS);
    spec.addWorkerPoolSpecsBuilder()
        .setReplicaCount(1)
        .setContainerSpec(
            ContainerSpec.newBuilder()
                .setImageUri(ForecastPipeline.COMPONENTS_IMAGE)
                .addAllCommand(List.of("python3", "-c", COPY))
                .addArgs(training.architecture.templateFile())
                .addArgs(training.vertex.place().project())
                .addArgs(target)
                .addArgs(Objects.requireNonNullElse(cloud.kmsKey(), "-")))
        .getMachineSpecBuilder()
        .setMachineType(MACHINE);
    return job.build();
  }

  /** A refusal of the template, with its fix. */
  static InputException unfit(String cause) {
    return new InputException(
        Text.format(
            "%s. Set compute.automl_templates to a copy of preview/automl/forecasting from google-cloud-pipeline-components %s, or leave it unset.",
            cause, ForecastPipeline.COMPONENTS_VERSION));
  }
}
