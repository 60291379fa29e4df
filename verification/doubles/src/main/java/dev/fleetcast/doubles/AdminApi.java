package dev.fleetcast.doubles;

import com.google.iam.v1.TestIamPermissionsRequest;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.util.JsonFormat;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The few calls to Resource Manager, IAM and Artifact Registry that look at a project's set-up. */
final class AdminApi {
  private final Permissions permissions;
  private final Set<String> resources = ConcurrentHashMap.newKeySet();

  AdminApi(Permissions permissions) {
    this.permissions = permissions;
  }

  void add(String name) {
    resources.add(name);
  }

  void register(HttpService http) {
    http.route("POST", "/v3/projects/{}:testIamPermissions", Call.PROJECT_PERMISSIONS, this::test);
    http.route(
        "POST",
        "/v1/projects/-/serviceAccounts/{}:testIamPermissions",
        Call.SERVICE_ACCOUNT_PERMISSIONS,
        request -> {
          existing("projects/-/serviceAccounts/" + request.path(0));
          return test(request);
        });
    http.route(
        "GET",
        "/v1/projects/{}/locations/[^/]+/repositories/[^/]+(?:/packages/[^/]+/(?:tags|versions)/[^/]+)?",
        Call.IMAGE_GET,
        request -> {
          permissions.checkProject("artifactregistry.repositories.get", request.path(0));
          return Reply.json(Map.of("name", existing(request.rawPath().substring("/v1/".length()))));
        });
  }

  private Reply test(Request request) {
    var asked = TestIamPermissionsRequest.newBuilder();
    try {
      JsonFormat.parser().merge(request.body().toStringUtf8(), asked);
    } catch (InvalidProtocolBufferException e) {
      throw ServiceError.invalid("Invalid JSON payload received. " + e.getMessage());
    }
    return permissions.test(asked.getPermissionsList(), request.path(0));
  }

  private String existing(String name) {
    if (!resources.contains(name)) {
      throw ServiceError.notFound(name);
    }
    return name;
  }
}
