package dev.fleetcast.doubles;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.api.services.storage.model.StorageObject;
import com.google.common.base.Splitter;
import com.google.protobuf.ByteString;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Cloud Storage's media, multipart and resumable uploads. */
final class UploadApi {
  private static final int CHUNK_QUANTUM = 256 * 1024;
  private static final Pattern CONTENT_RANGE =
      Pattern.compile("bytes (?:\\*|(\\d+)-(-?\\d+))/(\\*|\\d+)");

  private static final class Resumable {
    final Request start;
    final StorageObject declared;
    ByteString received = ByteString.EMPTY;
    @Nullable Reply outcome;

    Resumable(Request start, StorageObject declared) {
      this.start = start;
      this.declared = declared;
    }
  }

  private final Environment environment;
  private final Buckets buckets;
  private final Map<String, Resumable> uploads = new ConcurrentHashMap<>();

  UploadApi(Environment environment, Buckets buckets) {
    this.environment = environment;
    this.buckets = buckets;
  }

  void register(HttpService http) {
    String path = "/upload/storage/v1/b/{}/o";
    http.route(
        "POST",
        path,
        Call.OBJECT_UPLOAD,
        request ->
            switch (request.parameter("uploadType")) {
              case "media" -> commit(request, named(request, new StorageObject()), request.body());
              case "multipart" -> multipart(request);
              case "resumable" -> begin(request, http.endpoint());
              default ->
                  throw ServiceError.invalid(
                      "Invalid uploadType: " + request.parameter("uploadType"));
            });
    http.route("PUT", path, Call.OBJECT_UPLOAD, this::resume);
  }

  private Reply multipart(Request request) {
    List<ByteString> parts = request.multipart();
    return commit(
        request,
        withHashes(
            request,
            named(request, StrictJson.parse(parts.get(0).toStringUtf8(), StorageObject.class))),
        parts.get(1));
  }

  private Reply begin(Request request, String endpoint) {
    StorageObject declared =
        named(
            request,
            request.body().isEmpty() ? new StorageObject() : request.json(StorageObject.class));
    checkWritable(request, declared.getName());
    String id = UUID.randomUUID().toString();
    uploads.put(id, new Resumable(request, declared));
    return new Reply(
        200,
        Map.of("Location", endpoint + request.rawPath() + "?uploadType=resumable&upload_id=" + id),
        ByteString.EMPTY);
  }

  private synchronized Reply resume(Request request) {
    Resumable upload = uploads.get(request.parameter("upload_id"));
    if (upload == null) {
      throw new ServiceError(404, "notFound", "No such upload.");
    }
    if (upload.outcome != null) {
      return upload.outcome;
    }
    String whole = "bytes 0-" + (request.body().size() - 1) + "/" + request.body().size();
    Matcher range =
        CONTENT_RANGE.matcher(
            request.header("Content-Range").isEmpty() ? whole : request.header("Content-Range"));
    if (!range.matches()) {
      throw ServiceError.invalid("Failed to parse Content-Range header.");
    }
    if (range.group(1) != null) {
      append(upload, Integer.parseInt(range.group(1)), request.body(), range.group(3));
    }
    int size = upload.received.size();
    if (!range.group(3).equals(String.valueOf(size))) {
      return new Reply(
          308, size == 0 ? Map.of() : Map.of("Range", "bytes=0-" + (size - 1)), ByteString.EMPTY);
    }
    upload.outcome = commit(upload.start, withHashes(request, upload.declared), upload.received);
    upload.received = ByteString.EMPTY;
    return upload.outcome;
  }

  private static void append(Resumable upload, int offset, ByteString chunk, String total) {
    int size = upload.received.size();
    if (offset > size) {
      throw ServiceError.invalid(
          "Invalid request. According to the Content-Range header, the upload offset is %d byte(s), which exceeds already uploaded size of %d byte(s)."
              .formatted(offset, size));
    }
    if (total.equals("*") && chunk.size() < CHUNK_QUANTUM) {
      throw ServiceError.invalid(
          "Invalid request. The number of bytes uploaded is required to be equal or greater than 262144, except for the final request.");
    }
    upload.received =
        upload.received.concat(chunk.substring(Math.min(chunk.size(), size - offset)));
  }

  private Reply commit(Request request, StorageObject declared, ByteString content) {
    if ("gzip".equals(declared.getContentEncoding())) {
      throw ServiceError.unsupported("objects stored with gzip encoding");
    }
    synchronized (buckets) {
      checkWritable(request, declared.getName());
      environment
          .quotas()
          .spend(Limit.OBJECT_WRITES_PER_SECOND, request.path(0) + "/" + declared.getName(), 1);
      return Reply.json(buckets.put(request.path(0), declared, content));
    }
  }

  private void checkWritable(Request request, String name) {
    String bucket = request.path(0);
    environment.permissions().checkBucket("storage.objects.create", bucket);
    Buckets.Stored live = buckets.find(bucket, name);
    ObjectApi.checkPreconditions(request, live);
    if (live != null) {
      environment.permissions().checkBucket("storage.objects.delete", bucket);
    }
  }

  private static StorageObject named(Request request, StorageObject declared) {
    String name =
        ServiceError.required(request.query().getOrDefault("name", declared.getName()), "name");
    if (name.getBytes(UTF_8).length > 1024 || name.matches("(?s)\\.{0,2}|.*[\\r\\n].*")) {
      throw ServiceError.invalid("The specified object name is not valid.");
    }
    return declared.setName(name);
  }

  private static StorageObject withHashes(Request request, StorageObject declared) {
    for (String hash : Splitter.on(',').trimResults().split(request.header("x-goog-hash"))) {
      if (hash.startsWith("crc32c=")) {
        declared.setCrc32c(hash.substring("crc32c=".length()));
      } else if (hash.startsWith("md5=")) {
        declared.setMd5Hash(hash.substring("md5=".length()));
      }
    }
    return declared;
  }
}
