package dev.fleetcast.doubles.vertex;

import com.google.cloud.aiplatform.v1.CancelCustomJobRequest;
import com.google.cloud.aiplatform.v1.CancelPipelineJobRequest;
import com.google.cloud.aiplatform.v1.CreateCustomJobRequest;
import com.google.cloud.aiplatform.v1.CreatePipelineJobRequest;
import com.google.cloud.aiplatform.v1.CreateScheduleRequest;
import com.google.cloud.aiplatform.v1.CustomJob;
import com.google.cloud.aiplatform.v1.DeleteCustomJobRequest;
import com.google.cloud.aiplatform.v1.DeleteOperationMetadata;
import com.google.cloud.aiplatform.v1.DeletePipelineJobRequest;
import com.google.cloud.aiplatform.v1.DeleteScheduleRequest;
import com.google.cloud.aiplatform.v1.GetCustomJobRequest;
import com.google.cloud.aiplatform.v1.GetPipelineJobRequest;
import com.google.cloud.aiplatform.v1.GetScheduleRequest;
import com.google.cloud.aiplatform.v1.ListCustomJobsRequest;
import com.google.cloud.aiplatform.v1.ListCustomJobsResponse;
import com.google.cloud.aiplatform.v1.ListPipelineJobsRequest;
import com.google.cloud.aiplatform.v1.ListPipelineJobsResponse;
import com.google.cloud.aiplatform.v1.ListSchedulesRequest;
import com.google.cloud.aiplatform.v1.ListSchedulesResponse;
import com.google.cloud.aiplatform.v1.PauseScheduleRequest;
import com.google.cloud.aiplatform.v1.PipelineJob;
import com.google.cloud.aiplatform.v1.ResumeScheduleRequest;
import com.google.cloud.aiplatform.v1.UpdateScheduleRequest;
import com.google.longrunning.GetOperationRequest;
import com.google.longrunning.Operation;
import com.google.protobuf.Any;
import com.google.protobuf.Empty;
import dev.fleetcast.doubles.Call;
import dev.fleetcast.doubles.Environment;
import io.grpc.ServerServiceDefinition;
import java.util.function.Consumer;

/** The gRPC methods of JobService, PipelineService, ScheduleService and Operations. */
final class GrpcApi {
  private static final String V1 = "google.cloud.aiplatform.v1.";

  private final Environment environment;
  private final Resources<Operation> operations = new Resources<>("operations");

  GrpcApi(Environment environment) {
    this.environment = environment;
  }

  ServerServiceDefinition jobService(CustomJobs jobs) {
    return new GrpcService(V1 + "JobService", environment)
        .answer(
            "CreateCustomJob",
            CreateCustomJobRequest.getDefaultInstance(),
            Call.CUSTOM_JOB_CREATE,
            "customJobs.create",
            request -> jobs.create(request.getParent(), request.getCustomJob()))
        .answer(
            "GetCustomJob",
            GetCustomJobRequest.getDefaultInstance(),
            Call.VERTEX_GET,
            "customJobs.get",
            request -> jobs.stored.get(request.getName()))
        .answer(
            "ListCustomJobs",
            ListCustomJobsRequest.getDefaultInstance(),
            Call.VERTEX_GET,
            "customJobs.list",
            request -> {
              var page = jobs.stored.list(request);
              return ListCustomJobsResponse.newBuilder()
                  .addAllCustomJobs(page.items())
                  .setNextPageToken(page.nextToken())
                  .build();
            })
        .obey(
            "CancelCustomJob",
            CancelCustomJobRequest.getDefaultInstance(),
            "customJobs.cancel",
            request -> jobs.cancel(request.getName()))
        .answer(
            "DeleteCustomJob",
            DeleteCustomJobRequest.getDefaultInstance(),
            Call.VERTEX_UPDATE,
            "customJobs.delete",
            request ->
                deletion(
                    request.getName(), name -> jobs.stored.delete(name, CustomJob::hasEndTime)))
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
        .answer(
            "GetPipelineJob",
            GetPipelineJobRequest.getDefaultInstance(),
            Call.VERTEX_GET,
            "pipelineJobs.get",
            request -> jobs.stored.get(request.getName()))
        .answer(
            "ListPipelineJobs",
            ListPipelineJobsRequest.getDefaultInstance(),
            Call.VERTEX_GET,
            "pipelineJobs.list",
            request -> {
              var page = jobs.stored.list(request);
              return ListPipelineJobsResponse.newBuilder()
                  .addAllPipelineJobs(page.items())
                  .setNextPageToken(page.nextToken())
                  .build();
            })
        .obey(
            "CancelPipelineJob",
            CancelPipelineJobRequest.getDefaultInstance(),
            "pipelineJobs.cancel",
            request -> jobs.cancel(request.getName()))
        .answer(
            "DeletePipelineJob",
            DeletePipelineJobRequest.getDefaultInstance(),
            Call.VERTEX_UPDATE,
            "pipelineJobs.delete",
            request ->
                deletion(
                    request.getName(), name -> jobs.stored.delete(name, PipelineJob::hasEndTime)))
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
        .answer(
            "GetSchedule",
            GetScheduleRequest.getDefaultInstance(),
            Call.VERTEX_GET,
            "schedules.get",
            request -> schedules.stored.get(request.getName()))
        .answer(
            "ListSchedules",
            ListSchedulesRequest.getDefaultInstance(),
            Call.VERTEX_GET,
            "schedules.list",
            request -> {
              var page = schedules.stored.list(request);
              return ListSchedulesResponse.newBuilder()
                  .addAllSchedules(page.items())
                  .setNextPageToken(page.nextToken())
                  .build();
            })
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
        .answer(
            "DeleteSchedule",
            DeleteScheduleRequest.getDefaultInstance(),
            Call.VERTEX_UPDATE,
            "schedules.delete",
            request -> deletion(request.getName(), schedules::delete))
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

  /** The operation is first reported unfinished, so that a client has to ask again. */
  private Operation deletion(String name, Consumer<String> delete) {
    delete.accept(name);
    Operation begun =
        Operation.newBuilder()
            .setName(operations.name(Location.of(name).name(), Resources.newId()))
            .setMetadata(Any.pack(DeleteOperationMetadata.getDefaultInstance()))
            .build();
    operations.add(
        begun.toBuilder().setDone(true).setResponse(Any.pack(Empty.getDefaultInstance())).build());
    return begun;
  }
}
