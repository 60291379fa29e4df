package dev.fleetcast.doubles;

import com.google.api.client.json.GenericJson;
import com.google.api.services.storage.model.StorageObject;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Cloud Storage's JSON API, uploads apart. */
final class ObjectApi {
  private static final Pattern RANGE = Pattern.compile("bytes=(\\d*)-(\\d*)");
  private final Environment environment;
  private final Buckets buckets;

  ObjectApi(Environment environment, Buckets buckets) {
    this.environment = environment;
    this.buckets = buckets;
  }

  void register(HttpService http) {
    String object = "/storage/v1/b/{}/o/(.+)";
    http.route("GET", "/storage/v1/b/{}", Call.BUCKET_GET, this::bucket);
    http.route("GET", "/storage/v1/b/{}/iam/testPermissions", Call.BUCKET_GET, this::permissions);
    http.route("GET", "/storage/v1/b/{}/o", Call.OBJECT_LIST, this::list);
    http.route("GET", "(?:/download)?" + object, Call.OBJECT_GET, this::get);
    http.route("DELETE", object, Call.OBJECT_DELETE, this::delete);
  }

  static void checkPreconditions(Request request, Buckets.@Nullable Stored live) {
    long generation = live == null ? 0 : live.metadata().getGeneration();
    if (request.number("ifGenerationMatch", generation) != generation
        || request.number("ifMetagenerationMatch", 1) != 1) {
      throw new ServiceError(
          412, "conditionNotMet", "At least one of the pre-conditions you specified did not hold.");
    }
    if (request.query().keySet().stream().anyMatch(name -> name.endsWith("NotMatch"))) {
      throw ServiceError.unsupported("NotMatch preconditions");
    }
  }

  private Reply permissions(Request request) {
    buckets.location(request.path(0));
    return environment
        .permissions()
        .test(List.of(request.parameter("permissions").split(",")), "gs://" + request.path(0));
  }

  private Reply bucket(Request request) {
    String name = request.path(0);
    environment.permissions().checkBucket("storage.buckets.get", name);
    return Reply.json(
        Map.of(
            "kind",
            "storage#bucket",
            "id",
            name,
            "name",
            name,
            "location",
            buckets.location(name),
            "metageneration",
            "1",
            "storageClass",
            "STANDARD"));
  }

  private Buckets.Stored live(Request request, String permission) {
    environment.permissions().checkBucket(permission, request.path(0));
    Buckets.Stored live = buckets.find(request.path(0), request.path(1));
    if (live == null
        || request.number("generation", live.metadata().getGeneration())
            != live.metadata().getGeneration()) {
      throw new ServiceError(
          404, "notFound", "No such object: " + request.path(0) + "/" + request.path(1));
    }
    checkPreconditions(request, live);
    return live;
  }

  private Reply get(Request request) {
    Buckets.Stored live = live(request, "storage.objects.get");
    StorageObject metadata = live.metadata();
    if (!request.parameter("alt").equals("media")) {
      return Reply.json(metadata);
    }
    int size = live.content().size();
    var headers =
        new HashMap<>(
            Map.of(
                "Content-Type",
                metadata.getContentType(),
                "x-goog-generation",
                metadata.getGeneration().toString(),
                "x-goog-hash",
                "crc32c=" + metadata.getCrc32c() + ",md5=" + metadata.getMd5Hash(),
                "x-goog-stored-content-length",
                String.valueOf(size),
                "x-goog-stored-content-encoding",
                "identity"));
    Matcher range = RANGE.matcher(request.header("Range"));
    if (!range.matches()) {
      return new Reply(200, headers, live.content());
    }
    boolean suffix = range.group(1).isEmpty();
    long from =
        suffix
            ? Math.max(0, size - Long.parseLong(range.group(2)))
            : Long.parseLong(range.group(1));
    long last =
        suffix || range.group(2).isEmpty()
            ? size - 1L
            : Math.min(size - 1L, Long.parseLong(range.group(2)));
    if (from > last) {
      throw new ServiceError(
          416, "requestedRangeNotSatisfiable", "The requested range cannot be satisfied.");
    }
    headers.put("Content-Range", "bytes " + from + "-" + last + "/" + size);
    return new Reply(206, headers, live.content().substring((int) from, (int) last + 1));
  }

  private Reply delete(Request request) {
    synchronized (buckets) {
      live(request, "storage.objects.delete");
      environment
          .quotas()
          .spend(Limit.OBJECT_WRITES_PER_SECOND, request.path(0) + "/" + request.path(1), 1);
      buckets.delete(request.path(0), request.path(1));
    }
    return Reply.NO_CONTENT;
  }

  private Reply list(Request request) {
    environment.permissions().checkBucket("storage.objects.list", request.path(0));
    for (String filter :
        List.of("matchGlob", "startOffset", "endOffset", "includeTrailingDelimiter")) {
      if (request.query().containsKey(filter)) {
        throw ServiceError.unsupported(filter);
      }
    }
    String prefix = request.parameter("prefix");
    String delimiter = request.parameter("delimiter");
    NavigableMap<String, Object> entries = new TreeMap<>(Buckets.UTF8_ORDER);
    for (Buckets.Stored object : buckets.list(request.path(0), prefix)) {
      String name = object.metadata().getName();
      int cut = delimiter.isEmpty() ? -1 : name.indexOf(delimiter, prefix.length());
      String key = cut < 0 ? name : name.substring(0, cut + delimiter.length());
      entries.put(key, cut < 0 ? object.metadata() : key);
    }
    var page = Page.of(entries, request, environment.quotas());
    return Reply.json(
        new GenericJson()
            .set("kind", "storage#objects")
            .set("nextPageToken", page.nextToken())
            .set(
                "items",
                Page.orAbsent(
                    page.items().stream().filter(StorageObject.class::isInstance).toList()))
            .set(
                "prefixes",
                Page.orAbsent(page.items().stream().filter(String.class::isInstance).toList())));
  }
}
