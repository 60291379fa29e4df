package dev.fleetcast.doubles.vertex;

import static dev.fleetcast.doubles.vertex.Refusal.require;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.cloud.aiplatform.v1.Artifact;
import com.google.cloud.aiplatform.v1.CreatePipelineJobRequest;
import com.google.cloud.aiplatform.v1.HyperparameterTuningJob;
import com.google.cloud.aiplatform.v1.Model;
import com.google.cloud.aiplatform.v1.PipelineJob;
import com.google.cloud.aiplatform.v1.PipelineTaskDetail;
import com.google.cloud.aiplatform.v1.Trial;
import com.google.protobuf.Value;
import com.google.protobuf.util.Structs;
import com.google.protobuf.util.Values;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Pipeline runs of Google's forecasting templates. Their parameters are checked against the
 * template that was sent, and the double then stands in for all of its tasks.
 */
record Workflows(AutoMl service) {
  static final String TRANSFORMATIONS = "auto|categorical|numeric|text|timestamp";

  private static final String NAMES =
      "(learn-to-learn|time-series-dense-encoder|temporal-fusion-transformer|sequence-to-sequence)-forecasting";

  static boolean isWorkflow(PipelineJob job) {
    return job.getPipelineSpec().containsFields("pipelineInfo")
        && new Fields(job.getPipelineSpec()).object("pipelineInfo").text("name").matches(NAMES);
  }

  PipelineJob create(CreatePipelineJobRequest request) {
    PipelineJob given = request.getPipelineJob();
    Location location = Location.of(request.getParent());
    PipelineRules.checkSettings(given, location);
    Fields root = new Fields(given.getPipelineSpec()).object("root");
    Value declared = Refusal.declared(root.values(), "inputDefinitions", "The root's field");
    var pipeline = Kfp.Pipeline.newBuilder();
    Protos.parse(Protos.json(declared), pipeline.getRootBuilder().getInputDefinitionsBuilder());
    Fields values =
        new Fields(PipelineRules.inputs(given, pipeline.build()).getParameterValuesMap());
    String id = request.getPipelineJobId();
    require(id.matches("[a-z][a-z0-9-]{0,126}"), "'" + id + "' is not a pipeline job id.");
    String name = service.workflows.stored.name(request.getParent(), id);
    PipelineJob labelled =
        given.toBuilder().putLabels(PipelineRun.BILLING_LABEL, "" + Resources.newId()).build();
    return service.admit(
        AutoMl.Work.TRAINING,
        given,
        () -> service.workflows.start(name, labelled, job -> run(job, values, location)));
  }

  private PipelineJob run(PipelineJob job, Fields values, Location location) {
    require(values.text("location").equals(location.region()), "The location is not the job's.");
    Recipe recipe = recipe(values);
    Panel.checkPlace(
        service.cloud,
        values.text("feature_transform_engine_bigquery_staging_full_dataset_id"),
        location);
    Panel panel = new Panel(service.cloud, recipe.table(), recipe.columns(), location);
    String step = panel.checkForTraining(recipe.horizon(), 200);
    String folder = values.text("root_dir") + "/" + job.getLabelsOrThrow(PipelineRun.BILLING_LABEL);
    write(folder + "/materialized_data");
    String supplied = values.text("stage_1_tuning_result_artifact_uri");
    if (supplied.isEmpty()) {
      search(job, location);
    } else {
      require(
          service.cloud.objectNames(bucket(supplied)).contains(object(supplied)),
          "The tuning result " + supplied + " does not exist.");
    }
    service.proceed(AutoMl.Work.TRAINING, service.workflows, job);
    Model model =
        service.upload(
            Model.newBuilder().setDisplayName(values.text("model_display_name")).build(),
            new AutoMl.Trained(recipe, panel.schema(), step),
            location);
    String result =
        job.getRuntimeConfig().getGcsOutputDirectory()
            + "/"
            + Resources.newId()
            + "/tuning_result_output";
    write(result);
    var uploaded = Structs.of("resourceName", Values.of(model.getName() + "@1"));
    PipelineJob.Builder ended = job.toBuilder();
    ended
        .getJobDetailBuilder()
        .addTaskDetails(
            PipelineTaskDetail.newBuilder()
                .setTaskName(supplied.isEmpty() ? "model-upload" : "model-upload-2")
                .setState(PipelineTaskDetail.State.NOT_TRIGGERED))
        .addTaskDetails(
            task(
                supplied.isEmpty() ? "model-upload-2" : "model-upload",
                "model",
                Artifact.newBuilder().setMetadata(uploaded)))
        .addTaskDetails(
            task(
                "automl-forecasting-stage-" + (supplied.isEmpty() ? 1 : 2) + "-tuner",
                "tuning_result_output",
                Artifact.newBuilder().setUri(result)));
    return ended.build();
  }

  /** The tuning job outlives a cancelled pipeline, and cancelling it alone fails nothing. */
  private void search(PipelineJob job, Location location) {
    SimulatedJobs<HyperparameterTuningJob> tunings = service.tunings;
    String name = tunings.stored.name(location.name(), Resources.newId());
    List<Trial> trials =
        Collections.nCopies(
            AutoMl.TRIALS_WHILE_HELD, Trial.newBuilder().setState(Trial.State.SUCCEEDED).build());
    tunings.start(
        name,
        HyperparameterTuningJob.newBuilder()
            .putLabels(PipelineRun.BILLING_LABEL, job.getLabelsOrThrow(PipelineRun.BILLING_LABEL))
            .build(),
        begun -> {
          var tried =
              tunings.stored.update(name, old -> old.toBuilder().addAllTrials(trials).build());
          service.changed();
          service.proceed(AutoMl.Work.TUNING, tunings, begun);
          return tried;
        });
    service.workflows.pauseWhile(job, () -> SimulatedJobs.isLive(tunings.stored.get(name)));
    require(!tunings.stored.get(name).getState().name().endsWith("FAILED"), "The search failed.");
  }

  private static Recipe recipe(Fields values) {
    Fields byKind = values.object("transformations");
    byKind
        .values()
        .keySet()
        .forEach(kind -> require(kind.matches(TRANSFORMATIONS), "Unknown " + kind));
    List<String> ids = values.texts("time_series_identifier_columns");
    require(ids.size() == 1, "The double takes one id column.");
    return new Recipe(
        values.text("data_source_bigquery_table_path"),
        new Recipe.Columns(
            ids.get(0),
            values.text("time_column"),
            values.text("target_column"),
            values.text("predefined_split_key"),
            values.texts("time_series_attribute_columns"),
            values.texts("available_at_forecast_columns"),
            values.texts("unavailable_at_forecast_columns")),
        byKind.values().keySet().stream()
            .flatMap(kind -> byKind.texts(kind).stream())
            .collect(Collectors.toSet()),
        values.number("forecast_horizon"),
        values.number("context_window"),
        values.text("optimization_objective"),
        values.numbers("quantiles"),
        values.flag("enable_probabilistic_inference"));
  }

  private static PipelineTaskDetail task(String name, String output, Artifact.Builder artifact) {
    return PipelineTaskDetail.newBuilder()
        .setTaskName(name)
        .setState(PipelineTaskDetail.State.SUCCEEDED)
        .putOutputs(
            output, PipelineTaskDetail.ArtifactList.newBuilder().addArtifacts(artifact).build())
        .build();
  }

  private void write(String uri) {
    JobRules.checkFolder(uri);
    service.cloud.putObject(bucket(uri), object(uri), uri.getBytes(UTF_8));
  }

  private static String bucket(String uri) {
    return uri.split("/", 4)[2];
  }

  private static String object(String uri) {
    return uri.split("/", 4)[3];
  }
}
