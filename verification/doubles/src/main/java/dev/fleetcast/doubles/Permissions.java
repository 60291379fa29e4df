package dev.fleetcast.doubles;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Everything is allowed until a test denies it. A denial is inherited by what lies below. */
public final class Permissions {
  private record Denial(String permission, String resource) {}

  private final Set<Denial> denials = ConcurrentHashMap.newKeySet();

  void deny(String permission, String resource) {
    denials.add(new Denial(permission, resource));
  }

  void allow(String permission, String resource) {
    denials.remove(new Denial(permission, resource));
  }

  public boolean isDenied(String permission, String resource) {
    return denials.stream()
        .anyMatch(
            denial ->
                denial.permission().equals(permission)
                    && (resource + ".").startsWith(denial.resource() + "."));
  }

  /** The reply to testIamPermissions: those that the caller has, and no list if it has none. */
  Reply test(List<String> asked, String resource) {
    List<String> held =
        asked.stream().filter(permission -> !isDenied(permission, resource)).toList();
    return Reply.json(held.isEmpty() ? Map.of() : Map.of("permissions", held));
  }

  void checkProject(String permission, String project) {
    if (isDenied(permission, project)) {
      throw denied(
          "Project "
              + project
              + ": User does not have "
              + permission
              + " permission in project "
              + project
              + ".");
    }
  }

  void checkDataset(String permission, String project, String dataset) {
    check(permission, "Dataset", project, dataset);
  }

  void checkTable(String permission, TableName table) {
    check(permission, "Table", table.project(), table.dataset() + "." + table.table());
  }

  void checkBucket(String permission, String bucket) {
    if (denials.contains(new Denial(permission, "gs://" + bucket))) {
      throw new ServiceError(
          403,
          "forbidden",
          "%s does not have %s access to the Google Cloud Storage %s. Permission '%s' denied on resource (or it may not exist)."
              .formatted(
                  CloudDouble.USER,
                  permission,
                  permission.matches(".*(buckets.*|list)") ? "bucket" : "object",
                  permission));
    }
  }

  private void check(String permission, String kind, String project, String path) {
    if (isDenied(permission, project + "." + path)) {
      String name = project + ":" + path;
      throw denied(
          "%s %s: Permission %s denied on %s %s (or it may not exist)."
              .formatted(kind, name, permission, kind.toLowerCase(Locale.ROOT), name));
    }
  }

  static ServiceError denied(String detail) {
    return new ServiceError(403, "accessDenied", "Access Denied: " + detail);
  }
}
