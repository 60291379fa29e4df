package dev.fleetcast.pipeline.vertex;

import com.google.cloud.aiplatform.v1.BatchPredictionJob;
import com.google.cloud.aiplatform.v1.CustomJob;
import com.google.cloud.aiplatform.v1.JobServiceClient;
import com.google.cloud.aiplatform.v1.ListBatchPredictionJobsRequest;
import com.google.cloud.aiplatform.v1.ListCustomJobsRequest;
import com.google.cloud.aiplatform.v1.ListHyperparameterTuningJobsRequest;
import com.google.cloud.aiplatform.v1.ListPipelineJobsRequest;
import com.google.cloud.aiplatform.v1.ListTrainingPipelinesRequest;
import com.google.cloud.aiplatform.v1.PipelineJob;
import com.google.cloud.aiplatform.v1.PipelineServiceClient;
import com.google.cloud.aiplatform.v1.TrainingPipeline;
import com.google.common.collect.Streams;
import com.google.protobuf.Message;
import dev.fleetcast.pipeline.vertex.VertexRun.Kind;
import java.util.List;

/** The calls for every kind of run, under one set of names. They throw the client's exceptions. */
public record JobCalls(String parent, JobServiceClient jobs, PipelineServiceClient pipelines) {
  public VertexRun create(CustomJob job) {
    return new VertexRun(Kind.JOB, jobs.createCustomJob(parent, job));
  }

  public VertexRun create(PipelineJob job, String id) {
    return new VertexRun(Kind.PIPELINE, pipelines.createPipelineJob(parent, job, id));
  }

  public VertexRun create(TrainingPipeline job) {
    return new VertexRun(Kind.TRAINING, pipelines.createTrainingPipeline(parent, job));
  }

  public VertexRun create(BatchPredictionJob job) {
    return new VertexRun(Kind.PREDICTION, jobs.createBatchPredictionJob(parent, job));
  }

  VertexRun get(Kind kind, String name) {
    return new VertexRun(
        kind,
        switch (kind) {
          case JOB -> jobs.getCustomJob(name);
          case PIPELINE -> pipelines.getPipelineJob(name);
          case TRAINING -> pipelines.getTrainingPipeline(name);
          case TUNING -> jobs.getHyperparameterTuningJob(name);
          case PREDICTION -> jobs.getBatchPredictionJob(name);
        });
  }

  List<VertexRun> list(Kind kind, String filter) {
    Iterable<? extends Message> found =
        switch (kind) {
          case JOB ->
              jobs.listCustomJobs(
                      ListCustomJobsRequest.newBuilder()
                          .setParent(parent)
                          .setFilter(filter)
                          .build())
                  .iterateAll();
          case PIPELINE ->
              pipelines
                  .listPipelineJobs(
                      ListPipelineJobsRequest.newBuilder()
                          .setParent(parent)
                          .setFilter(filter)
                          .build())
                  .iterateAll();
          case TRAINING ->
              pipelines
                  .listTrainingPipelines(
                      ListTrainingPipelinesRequest.newBuilder()
                          .setParent(parent)
                          .setFilter(filter)
                          .build())
                  .iterateAll();
          case TUNING ->
              jobs.listHyperparameterTuningJobs(
                      ListHyperparameterTuningJobsRequest.newBuilder()
                          .setParent(parent)
                          .setFilter(filter)
                          .build())
                  .iterateAll();
          case PREDICTION ->
              jobs.listBatchPredictionJobs(
                      ListBatchPredictionJobsRequest.newBuilder()
                          .setParent(parent)
                          .setFilter(filter)
                          .build())
                  .iterateAll();
        };
    return Streams.stream(found).map(job -> new VertexRun(kind, job)).toList();
  }

  VertexRun cancel(VertexRun run) {
    String name = run.resourceName();
    switch (run.kind()) {
      case JOB -> jobs.cancelCustomJob(name);
      case PIPELINE -> pipelines.cancelPipelineJob(name);
      case TRAINING -> pipelines.cancelTrainingPipeline(name);
      case TUNING -> jobs.cancelHyperparameterTuningJob(name);
      case PREDICTION -> jobs.cancelBatchPredictionJob(name);
    }
    return run;
  }
}
