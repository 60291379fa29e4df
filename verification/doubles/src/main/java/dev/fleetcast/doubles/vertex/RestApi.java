package dev.fleetcast.doubles.vertex;

import com.google.cloud.aiplatform.v1.CustomJob;
import com.google.gson.Gson;
import com.google.protobuf.Empty;
import com.google.protobuf.Message;
import dev.fleetcast.doubles.Call;
import dev.fleetcast.doubles.Environment;
import dev.fleetcast.doubles.HttpService;
import dev.fleetcast.doubles.Reply;
import dev.fleetcast.doubles.Request;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.util.Map;
import java.util.function.Function;

/** The REST calls of {@code gcloud ai custom-jobs} create, describe and cancel. */
record RestApi(Environment environment, CustomJobs jobs) {
  private static final String JOBS = "/v1/projects/{}/locations/{}/customJobs";

  void register(HttpService http) {
    route(
        http,
        "POST",
        JOBS,
        "create",
        request ->
            jobs.create(
                parent(request),
                Protos.parse(request.body().toStringUtf8(), CustomJob.newBuilder()).build()));
    route(http, "GET", JOBS + "/{}", "get", request -> jobs.stored.get(name(request)));
    route(
        http,
        "POST",
        JOBS + "/{}:cancel",
        "cancel",
        request -> {
          jobs.cancel(name(request));
          return Empty.getDefaultInstance();
        });
  }

  private void route(
      HttpService http,
      String method,
      String path,
      String verb,
      Function<Request, Message> handler) {
    http.route(
        method,
        path,
        Call.VERTEX_REST,
        request -> {
          try {
            GrpcService.checkPermission(environment, "customJobs." + verb, parent(request));
            return Reply.jsonText(200, Protos.json(handler.apply(request)));
          } catch (StatusRuntimeException e) {
            return refusal(e.getStatus());
          }
        });
  }

  private static Reply refusal(Status status) {
    int code =
        switch (status.getCode()) {
          case PERMISSION_DENIED -> 403;
          case NOT_FOUND -> 404;
          default -> 400;
        };
    var error =
        Map.of(
            "code",
            code,
            "status",
            status.getCode(),
            "message",
            String.valueOf(status.getDescription()));
    return Reply.jsonText(code, new Gson().toJson(Map.of("error", error)));
  }

  private static String parent(Request request) {
    return "projects/" + request.path(0) + "/locations/" + request.path(1);
  }

  private String name(Request request) {
    return jobs.stored.name(parent(request), request.path(2));
  }
}
