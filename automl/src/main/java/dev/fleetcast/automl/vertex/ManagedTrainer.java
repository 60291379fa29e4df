package dev.fleetcast.automl.vertex;

import com.google.cloud.aiplatform.v1.Dataset;
import com.google.cloud.aiplatform.v1.TrainingPipeline;
import com.google.protobuf.Value;
import dev.fleetcast.automl.staging.Cut;
import dev.fleetcast.automl.staging.Stage;
import dev.fleetcast.engine.Json;
import dev.fleetcast.engine.config.AutoMlSettings;
import dev.fleetcast.engine.config.TableName;
import dev.fleetcast.pipeline.vertex.Requests;
import dev.fleetcast.pipeline.vertex.VertexRun;
import java.util.Map;
import tools.jackson.databind.node.ObjectNode;

/** The mode {@code training_job}: a dataset that points at the staged table, and a managed job. */
record ManagedTrainer(Training training) implements Trainer {
  private static final int MOST_COLUMNS = 100;
  private static final String DATASET_SCHEMA =
      "gs://google-cloud-aiplatform/schema/dataset/metadata/time_series_1.0.0.yaml";

  @Override
  public void check() {
    training.tables.check(training.work.trained(), MOST_COLUMNS);
  }

  @Override
  public void prepare() {}

  @Override
  public void train(Cut cut) {
    training.jobs.finish(
        new PaidJobs.Order(
            Training.jobName(cut),
            1,
            attempt -> training.vertex.calls().create(request(cut, attempt.labels()))),
        unused -> {});
  }

  private TrainingPipeline request(Cut cut, Map<String, String> labels) {
    TrainingPipeline.Builder job =
        TrainingPipeline.newBuilder()
            .setDisplayName(training.displayName(Training.jobName(cut)))
            .setTrainingTaskDefinition(training.architecture.taskDefinition())
            .setTrainingTaskInputs(value(inputs()))
            .putAllLabels(labels);
    job.getInputDataConfigBuilder()
        .setDatasetId(VertexRun.idOf(dataset(cut)))
        .getPredefinedSplitBuilder()
        .setKey(Stage.SPLIT);
    job.getModelToUploadBuilder()
        .setDisplayName(training.displayName(cut.name()))
        .addVersionAliases("default")
        .putAllLabels(training.run.labels());
    Requests.encryption(training.run.config().cloud())
        .ifPresent(
            key -> job.setEncryptionSpec(key).getModelToUploadBuilder().setEncryptionSpec(key));
    return job.build();
  }

  private String dataset(Cut cut) {
    TableName table = training.tables.training(cut);
    ObjectNode metadata = Json.MAPPER.createObjectNode();
    metadata.withObject("/inputConfig/bigquerySource").put("uri", table.uri());
    Dataset.Builder dataset =
        Dataset.newBuilder()
            .setDisplayName(training.displayName(cut.name()))
            .setMetadataSchemaUri(DATASET_SCHEMA)
            .setMetadata(value(metadata))
            .putAllLabels(training.run.labels());
    Requests.encryption(training.run.config().cloud()).ifPresent(dataset::setEncryptionSpec);
    try (Assets assets = new Assets(training.vertex)) {
      return assets.ensure(dataset.build());
    }
  }

  private ObjectNode inputs() {
    AutoMlSettings settings = training.settings;
    ObjectNode inputs =
        Json.MAPPER
            .createObjectNode()
            .put("targetColumn", Stage.TARGET)
            .put("timeColumn", Stage.TIME)
            .put("timeSeriesIdentifierColumn", Stage.ID)
            .putPOJO("timeSeriesAttributeColumns", training.attributes())
            .putPOJO("availableAtForecastColumns", training.knownAhead())
            .putPOJO("unavailableAtForecastColumns", training.knownAfter())
            .put("forecastHorizon", training.work.horizon())
            .put("contextWindow", training.work.contextWindow())
            .putPOJO(
                "dataGranularity",
                Granularity.of(training.run.model(), training.run.manifest().profile().frequency()))
            .put("trainBudgetMilliNodeHours", settings.trainBudgetMilliNodeHours())
            .put("optimizationObjective", settings.optimizationObjective());
    training
        .transformations()
        .forEach(
            (column, kind) ->
                inputs
                    .withArrayProperty("transformations")
                    .addObject()
                    .putObject(kind)
                    .put("column_name", column));
    settings.wantedQuantiles().forEach(level -> inputs.withArrayProperty("quantiles").add(level));
    settings.holidayRegions().forEach(code -> inputs.withArrayProperty("holidayRegions").add(code));
    if (settings.enableProbabilisticInference()) {
      inputs.put("enableProbabilisticInference", true);
    }
    if (settings.windowStrideLength() != null) {
      inputs.putObject("windowConfig").put("strideLength", settings.windowStrideLength());
    }
    if (settings.windowMaxCount() != null) {
      inputs.putObject("windowConfig").put("maxCount", settings.windowMaxCount());
    }
    return inputs;
  }

  private static Value value(ObjectNode object) {
    return Value.newBuilder().setStructValue(Requests.struct(object)).build();
  }
}
