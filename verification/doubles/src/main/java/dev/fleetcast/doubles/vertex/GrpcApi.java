package dev.fleetcast.doubles.vertex;

import com.google.cloud.aiplatform.v1.CreateBatchPredictionJobRequest;
import com.google.cloud.aiplatform.v1.CreateCustomJobRequest;
import com.google.cloud.aiplatform.v1.CreateDatasetOperationMetadata;
import com.google.cloud.aiplatform.v1.CreateDatasetRequest;
import com.google.cloud.aiplatform.v1.CreatePipelineJobRequest;
import com.google.cloud.aiplatform.v1.CreateScheduleRequest;
import com.google.cloud.aiplatform.v1.CreateTrainingPipelineRequest;
import com.google.cloud.aiplatform.v1.CustomJob;
import com.google.cloud.aiplatform.v1.DeleteOperationMetadata;
import com.google.cloud.aiplatform.v1.PauseScheduleRequest;
import com.google.cloud.aiplatform.v1.PipelineJob;
import com.google.cloud.aiplatform.v1.ResumeScheduleRequest;
import com.google.cloud.aiplatform.v1.UpdateScheduleRequest;
import com.google.longrunning.GetOperationRequest;
import com.google.longrunning.Operation;
import com.google.protobuf.Any;
import com.google.protobuf.Empty;
import com.google.protobuf.Message;
import dev.fleetcast.doubles.Call;
import dev.fleetcast.doubles.Environment;
import io.grpc.ServerServiceDefinition;
import java.util.function.Consumer;
import java.util.function.Function;

/** The gRPC methods of each service. */
final class GrpcApi {
  private static final String V1 = "google.cloud.aiplatform.v1.";

  private final Environment environment;
  private final Resources<Operation> operations = new Resources<>("operations");

  GrpcApi(Environment environment) {
    this.environment = environment;
  }

  ServerServiceDefinition jobService(CustomJobs jobs, AutoMl autoMl) {
    return new GrpcService(V1 + "JobService", environment)
        .answer(
            "CreateCustomJob",
            CreateCustomJobRequest.getDefaultInstance(),
            Call.CUSTOM_JOB_CREATE,
            "customJobs.create",
            request -> jobs.create(request.getParent(), request.getCustomJob()))
        .reads("CustomJob", jobs.stored)
        .cancels("CustomJob", jobs::cancel)
        .deletes("CustomJob", deletion(name -> jobs.stored.delete(name, CustomJob::hasEndTime)))
        .answer(
            "CreateBatchPredictionJob",
            CreateBatchPredictionJobRequest.getDefaultInstance(),
            Call.BATCH_PREDICTION_CREATE,
            "batchPredictionJobs.create",
            request ->
                new BatchPredictions(autoMl)
                    .create(request.getParent(), request.getBatchPredictionJob()))
        .reads("BatchPredictionJob", autoMl.predictions.stored)
        .cancels("BatchPredictionJob", autoMl.predictions::cancel)
        .reads("HyperparameterTuningJob", autoMl.tunings.stored)
        .cancels("HyperparameterTuningJob", autoMl.tunings::cancel)
        .build();
  }

  ServerServiceDefinition pipelineService(PipelineJobs jobs) {
    return new GrpcService(V1 + "PipelineService", environment)
        .answer(
            "CreatePipelineJob",
            CreatePipelineJobRequest.getDefaultInstance(),
            Call.PIPELINE_JOB_CREATE,
            "pipelineJobs.create",
            jobs::create)
        .reads(
            "PipelineJob",
            jobs.stored,
            job -> job.toBuilder().clearJobDetail().clearPipelineSpec().build())
        .cancels("PipelineJob", jobs::cancel)
        .deletes("PipelineJob", deletion(name -> jobs.stored.delete(name, PipelineJob::hasEndTime)))
        .answer(
            "CreateTrainingPipeline",
            CreateTrainingPipelineRequest.getDefaultInstance(),
            Call.TRAINING_PIPELINE_CREATE,
            "trainingPipelines.create",
            request ->
                new ManagedTraining(jobs.autoMl)
                    .create(request.getParent(), request.getTrainingPipeline()))
        .reads("TrainingPipeline", jobs.autoMl.trainings.stored)
        .cancels("TrainingPipeline", jobs.autoMl.trainings::cancel)
        .build();
  }

  ServerServiceDefinition datasetService(AutoMl autoMl) {
    return new GrpcService(V1 + "DatasetService", environment)
        .answer(
            "CreateDataset",
            CreateDatasetRequest.getDefaultInstance(),
            Call.VERTEX_DATASET_CREATE,
            "datasets.create",
            request ->
                operation(
                    request.getParent(),
                    CreateDatasetOperationMetadata.getDefaultInstance(),
                    new ManagedTraining(autoMl).create(request.getParent(), request.getDataset())))
        .reads("Dataset", autoMl.datasets)
        .deletes("Dataset", deletion(name -> autoMl.datasets.delete(name, any -> true)))
        .build();
  }

  ServerServiceDefinition modelService(AutoMl autoMl) {
    return new GrpcService(V1 + "ModelService", environment)
        .reads("Model", autoMl.models)
        .deletes("Model", deletion(name -> autoMl.models.delete(name, any -> true)))
        .build();
  }

  ServerServiceDefinition scheduleService(Schedules schedules) {
    return new GrpcService(V1 + "ScheduleService", environment)
        .answer(
            "CreateSchedule",
            CreateScheduleRequest.getDefaultInstance(),
            Call.SCHEDULE_CREATE,
            "schedules.create",
            request -> schedules.create(request.getParent(), request.getSchedule()))
        .reads("Schedule", schedules.stored)
        .answer(
            "UpdateSchedule",
            UpdateScheduleRequest.getDefaultInstance(),
            Call.VERTEX_UPDATE,
            "schedules.update",
            request -> schedules.update(request.getSchedule(), request.getUpdateMask()))
        .obey(
            "PauseSchedule",
            PauseScheduleRequest.getDefaultInstance(),
            "schedules.update",
            request -> schedules.pause(request.getName()))
        .obey(
            "ResumeSchedule",
            ResumeScheduleRequest.getDefaultInstance(),
            "schedules.update",
            request -> schedules.resume(request.getName(), request.getCatchUp()))
        .deletes("Schedule", deletion(schedules::delete))
        .build();
  }

  ServerServiceDefinition operationsService() {
    return new GrpcService("google.longrunning.Operations", environment)
        .answer(
            "GetOperation",
            GetOperationRequest.getDefaultInstance(),
            Call.VERTEX_GET,
            "operations.list",
            request -> operations.get(request.getName()))
        .build();
  }

  private Function<String, Message> deletion(Consumer<String> delete) {
    return name -> {
      delete.accept(name);
      return operation(
          name, DeleteOperationMetadata.getDefaultInstance(), Empty.getDefaultInstance());
    };
  }

  /** It is first reported unfinished, so that a client has to ask again. */
  private Operation operation(String resource, Message metadata, Message result) {
    Operation begun =
        Operation.newBuilder()
            .setName(operations.name(Location.of(resource).name(), Resources.newId()))
            .setMetadata(Any.pack(metadata))
            .build();
    operations.add(begun.toBuilder().setDone(true).setResponse(Any.pack(result)).build());
    return begun;
  }
}
