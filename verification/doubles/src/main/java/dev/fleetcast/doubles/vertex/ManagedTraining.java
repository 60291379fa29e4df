package dev.fleetcast.doubles.vertex;

import static dev.fleetcast.doubles.vertex.Refusal.declared;
import static dev.fleetcast.doubles.vertex.Refusal.require;

import com.google.cloud.aiplatform.v1.Dataset;
import com.google.cloud.aiplatform.v1.Model;
import com.google.cloud.aiplatform.v1.TrainingPipeline;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Time series datasets, and the TrainingPipelines that learn from them. */
record ManagedTraining(AutoMl service) {
  private static final String SCHEMAS = "gs://google-cloud-aiplatform/schema/";
  private static final String WITH_QUANTILES = "automl_time_series|time_series_dense_encoder";
  private static final String WITHOUT =
      "temporal_fusion_transformer_time_series|seq2seq_plus_time_series";
  private static final String INPUTS =
      "(target|time|timeSeriesIdentifier|weight)Column|(timeSeriesAttribute|(un)?availableAtForecast)Columns"
          + "|forecastHorizon|contextWindow|dataGranularity|transformations|trainBudgetMilliNodeHours"
          + "|optimizationObjective|quantiles|holidayRegions|validationOptions|(hierarchy|window)Config"
          + "|exportEvaluatedDataItemsConfig|enableProbabilisticInference";
  private static final Map<String, String> STEPS =
      Map.of(
          "1 minute", "1 minutes",
          "5 minute", "5 minutes",
          "10 minute", "10 minutes",
          "15 minute", "15 minutes",
          "30 minute", "30 minutes",
          "1 hour", "60 minutes",
          "1 day", "1440 minutes",
          "1 week", "10080 minutes",
          "1 month", "1 months",
          "1 year", "12 months");

  Dataset create(String parent, Dataset given) {
    Protos.checkFields(given);
    JobRules.checkDisplayName(given.getDisplayName());
    JobRules.checkLabels(given.getLabelsMap());
    JobRules.checkAccess("", "", given.getEncryptionSpec(), Location.of(parent));
    require(
        given.getMetadataSchemaUri().equals(SCHEMAS + "dataset/metadata/time_series_1.0.0.yaml"),
        "The double has only time series datasets.");
    require(tableOf(given).startsWith("bq://"), "The source must be a bq:// address.");
    service.received(given);
    return service.datasets.add(
        given.toBuilder().setName(service.datasets.name(parent, Resources.newId())).build());
  }

  TrainingPipeline create(String parent, TrainingPipeline given) {
    Location location = Location.of(parent);
    Protos.checkFields(given);
    JobRules.checkDisplayName(given.getDisplayName());
    JobRules.checkLabels(given.getLabelsMap());
    JobRules.checkLabels(given.getModelToUpload().getLabelsMap());
    JobRules.checkAccess("", "", given.getEncryptionSpec(), location);
    Dataset dataset =
        service.datasets.get(
            service.datasets.name(parent, given.getInputDataConfig().getDatasetId()));
    require(
        dataset.getEncryptionSpec().equals(given.getEncryptionSpec()),
        "A training and its dataset must have the same key.");
    Fields inputs = new Fields(given.getTrainingTaskInputs().getStructValue());
    Recipe recipe =
        recipe(inputs, tableOf(dataset), given.getInputDataConfig().getPredefinedSplit().getKey());
    String kinds = recipe.quantiles().isEmpty() ? WITH_QUANTILES + "|" + WITHOUT : WITH_QUANTILES;
    require(
        given
            .getTrainingTaskDefinition()
            .matches(
                SCHEMAS + "trainingjob/definition/(" + kinds + ")_forecasting_1\\.0\\.0\\.yaml"),
        "These inputs do not suit " + given.getTrainingTaskDefinition());
    Fields granularity = inputs.object("dataGranularity");
    String step =
        declared(
            STEPS,
            granularity.number("quantity") + " " + granularity.text("unit"),
            "The granularity");
    require(
        inputs.list("holidayRegions").isEmpty() || granularity.text("unit").equals("day"),
        "Holiday regions need daily data.");
    String name = service.trainings.stored.name(parent, Resources.newId());
    return service.admit(
        AutoMl.Work.TRAINING,
        given,
        () -> service.trainings.start(name, given, job -> train(job, recipe, step, location)));
  }

  private static Recipe recipe(Fields inputs, String table, String split) {
    inputs.values().keySet().forEach(key -> require(key.matches(INPUTS), "Unknown input " + key));
    int budget = inputs.number("trainBudgetMilliNodeHours");
    require(budget >= 1_000 && budget <= 72_000, "The budget must be 1,000 to 72,000.");
    Set<String> transformed =
        inputs.list("transformations").stream()
            .flatMap(each -> each.getStructValue().getFieldsMap().entrySet().stream())
            .filter(kind -> kind.getKey().matches(Workflows.TRANSFORMATIONS))
            .map(kind -> new Fields(kind.getValue().getStructValue()).text("column_name"))
            .collect(Collectors.toSet());
    return new Recipe(
        table,
        new Recipe.Columns(
            inputs.text("timeSeriesIdentifierColumn"),
            inputs.text("timeColumn"),
            inputs.text("targetColumn"),
            split,
            inputs.texts("timeSeriesAttributeColumns"),
            inputs.texts("availableAtForecastColumns"),
            inputs.texts("unavailableAtForecastColumns")),
        transformed,
        inputs.number("forecastHorizon"),
        inputs.number("contextWindow"),
        inputs.text("optimizationObjective"),
        inputs.numbers("quantiles"),
        inputs.flag("enableProbabilisticInference"));
  }

  private TrainingPipeline train(
      TrainingPipeline job, Recipe recipe, String step, Location location) {
    service.proceed(AutoMl.Work.TRAINING, service.trainings, job);
    Panel panel = new Panel(service.cloud, recipe.table(), recipe.columns(), location);
    String found = panel.checkForTraining(recipe.horizon(), 100);
    require(found.equals(step), "The rows are " + found + " apart, not " + step);
    Model model =
        service.upload(
            job.getModelToUpload(), new AutoMl.Trained(recipe, panel.schema(), step), location);
    return job.toBuilder().setModelToUpload(model).build();
  }

  private static String tableOf(Dataset dataset) {
    return new Fields(dataset.getMetadata().getStructValue())
        .object("inputConfig")
        .object("bigquerySource")
        .text("uri");
  }
}
