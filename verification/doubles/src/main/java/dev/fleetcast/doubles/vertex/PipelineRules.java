package dev.fleetcast.doubles.vertex;

import static dev.fleetcast.doubles.vertex.Refusal.declared;
import static dev.fleetcast.doubles.vertex.Refusal.require;

import com.google.cloud.aiplatform.v1.PipelineJob;
import com.google.protobuf.Value;
import com.google.protobuf.util.Values;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What Vertex AI demands of a pipeline job, and of each component of its definition. */
final class PipelineRules {
  private static final int MAX_CPUS = 96;
  private static final int MAX_GIGABYTES = 624;
  private static final String SCHEMAS =
      "system\\.(Artifact|Dataset|Model|Metrics|(Sliced)?ClassificationMetrics|HTML|Markdown)"
          + "|google\\.(BQTable|BQMLModel|Vertex(Model|Dataset|Endpoint|BatchPredictionJob)"
          + "|UnmanagedContainerModel|(Classification|Regression|Forecasting)Metrics)";

  private PipelineRules() {}

  /** Returns the job's definition, once all is found in order. */
  static Kfp.Pipeline check(PipelineJob job, Location location) {
    checkSettings(job, location);
    return checkDefinition(job, location);
  }

  /** All but the definition. */
  static void checkSettings(PipelineJob job, Location location) {
    Protos.checkFields(job);
    JobRules.checkDisplayName(job.getDisplayName());
    JobRules.checkLabels(job.getLabelsMap());
    JobRules.checkAccess(
        job.getServiceAccount(), job.getNetwork(), job.getEncryptionSpec(), location);
    JobRules.checkFolder(job.getRuntimeConfig().getGcsOutputDirectory());
    require(job.hasPipelineSpec(), "The double needs a pipeline_spec; it fetches no template.");
  }

  private static Kfp.Pipeline checkDefinition(PipelineJob job, Location location) {
    Kfp.Pipeline pipeline =
        Protos.parse(Protos.json(job.getPipelineSpec()), Kfp.Pipeline.newBuilder()).build();
    require(pipeline.getSchemaVersion().equals("2.1.0"), "The schemaVersion must be 2.1.0.");
    String name = pipeline.getPipelineInfo().getName();
    require(name.matches("[a-z0-9][a-z0-9-]{0,127}"), "'" + name + "' is not a pipeline name.");
    require(pipeline.getRoot().hasDag(), "The root must be a DAG.");
    check(pipeline, pipeline.getRoot(), List.of(), job, location);
    inputs(job, pipeline);
    return pipeline;
  }

  /** The root's inputs, with their defaults. */
  static Kfp.Values inputs(PipelineJob job, Kfp.Pipeline pipeline) {
    Kfp.Inputs inputs = pipeline.getRoot().getInputDefinitions();
    Map<String, Value> given = job.getRuntimeConfig().getParameterValuesMap();
    given.keySet().forEach(name -> declared(inputs.getParametersMap(), name, "The parameter"));
    return Parameters.bind(Kfp.Values.newBuilder().putAllParameterValues(given).build(), inputs);
  }

  static Kfp.Component component(Kfp.Pipeline pipeline, Kfp.Task task) {
    return declared(pipeline.getComponentsMap(), task.getComponentRef().getName(), "The component");
  }

  static Kfp.Deployment.Program program(Kfp.Pipeline pipeline, Kfp.Component component) {
    var executors = pipeline.getDeploymentSpec().getExecutorsMap();
    return declared(executors, component.getExecutorLabel(), "The executor").getContainer();
  }

  private static void check(
      Kfp.Pipeline pipeline,
      Kfp.Component component,
      List<Kfp.Component> outer,
      PipelineJob job,
      Location location) {
    require(!outer.contains(component), "A component may not contain itself.");
    checkDefinitions(component);
    var sample = sample(component, job, location);
    if (!component.hasDag()) {
      checkProgram(program(pipeline, component), sample);
      return;
    }
    new DagRules(pipeline, component, sample).check();
    var path = Stream.concat(outer.stream(), Stream.of(component)).toList();
    for (Kfp.Task task : component.getDag().getTasksMap().values()) {
      check(pipeline, component(pipeline, task), path, job, location);
    }
  }

  private static void checkDefinitions(Kfp.Component component) {
    Kfp.Inputs inputs = component.getInputDefinitions();
    Kfp.Outputs outputs = component.getOutputDefinitions();
    inputs
        .getParametersMap()
        .forEach(
            (name, input) -> {
              require(input.getParameterTypeValue() != 0, "The input '" + name + "' has no type.");
              if (input.hasDefaultValue()) {
                Parameters.check(input.getDefaultValue(), input.getParameterType(), name);
              }
            });
    outputs
        .getParametersMap()
        .forEach(
            (name, output) ->
                require(
                    output.getParameterTypeValue() != 0, "The output '" + name + "' has no type."));
    Stream.concat(
            inputs.getArtifactsMap().values().stream().map(Kfp.Inputs.Artifact::getArtifactType),
            outputs.getArtifactsMap().values().stream().map(Kfp.Outputs.Artifact::getArtifactType))
        .map(Kfp.Schema::getSchemaTitle)
        .forEach(
            title -> require(title.matches(SCHEMAS), "Unknown artifact type '" + title + "'."));
  }

  private static void checkProgram(Kfp.Deployment.Program program, Placeholders sample) {
    require(!program.getImage().isEmpty(), "An executor needs a container with an image.");
    require(
        program.getResources().getCpuLimit() <= MAX_CPUS
            && program.getResources().getMemoryLimit() <= MAX_GIGABYTES,
        "No machine has more than 96 CPUs or 624 GB.");
    sample.container(program);
  }

  /** A value for each declared input and output, so that resolving text finds its faults. */
  private static Placeholders sample(Kfp.Component component, PipelineJob job, Location location) {
    var inputs = Kfp.Values.newBuilder();
    var artifact =
        Kfp.Artifacts.newBuilder()
            .addArtifacts(Kfp.Artifacts.Artifact.getDefaultInstance())
            .build();
    component
        .getInputDefinitions()
        .getParametersMap()
        .keySet()
        .forEach(name -> inputs.putParameterValues(name, Values.of("")));
    component
        .getInputDefinitions()
        .getArtifactsMap()
        .keySet()
        .forEach(name -> inputs.putArtifacts(name, artifact));
    var mount = new GcsMount(Path.of("/gcs"));
    var files = new TaskFiles(component.getOutputDefinitions(), "gs://sample", location, mount);
    var run = Placeholders.ofRun(job.toBuilder().setName(location.name()).build(), "", "", 0);
    return new Placeholders(run, files.executorInput(inputs.build()), mount);
  }
}
