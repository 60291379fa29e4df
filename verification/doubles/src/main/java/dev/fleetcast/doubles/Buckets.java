package dev.fleetcast.doubles;

import static java.util.Objects.requireNonNullElse;

import com.google.api.client.util.DateTime;
import com.google.api.services.storage.model.StorageObject;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Ints;
import com.google.protobuf.ByteString;
import java.math.BigInteger;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Cloud Storage's state: buckets and the live generation of each object. */
final class Buckets {
  /** An object's metadata and bytes. */
  record Stored(StorageObject metadata, ByteString content) {}

  private record Bucket(String location, NavigableMap<String, Stored> objects) {}

  static final Comparator<String> UTF8_ORDER =
      Comparator.comparing(
          ByteString::copyFromUtf8, ByteString.unsignedLexicographicalComparator());

  private final CloudClock clock;
  private final Map<String, Bucket> buckets = new HashMap<>();

  Buckets(CloudClock clock) {
    this.clock = clock;
  }

  synchronized void create(String name, String location) {
    if (buckets.putIfAbsent(
            name, new Bucket(location.toUpperCase(Locale.ROOT), new TreeMap<>(UTF8_ORDER)))
        != null) {
      throw ServiceError.duplicate("Bucket " + name);
    }
  }

  synchronized String location(String bucket) {
    return bucket(bucket).location();
  }

  synchronized @Nullable Stored find(String bucket, String name) {
    return bucket(bucket).objects().get(name);
  }

  synchronized void delete(String bucket, String name) {
    bucket(bucket).objects().remove(name);
  }

  synchronized List<Stored> list(String bucket, String prefix) {
    return bucket(bucket).objects().tailMap(prefix).values().stream()
        .takeWhile(object -> object.metadata().getName().startsWith(prefix))
        .toList();
  }

  @SuppressWarnings("deprecation") // MD5 is the service's choice.
  synchronized StorageObject put(String bucket, StorageObject declared, ByteString content) {
    byte[] bytes = content.toByteArray();
    String crc32c =
        checked(
            "CRC32C",
            declared.getCrc32c(),
            Ints.toByteArray(Hashing.crc32c().hashBytes(bytes).asInt()));
    String md5 =
        checked("MD5 hash", declared.getMd5Hash(), Hashing.md5().hashBytes(bytes).asBytes());
    long millis = clock.commitMillis();
    long generation = millis * 1000;
    StorageObject metadata =
        declared
            .clone()
            .setKind("storage#object")
            .setBucket(bucket)
            .setId(bucket + "/" + declared.getName() + "/" + generation)
            .setGeneration(generation)
            .setMetageneration(1L)
            .setEtag(Long.toHexString(generation))
            .setSize(BigInteger.valueOf(bytes.length))
            .setCrc32c(crc32c)
            .setMd5Hash(md5)
            .setContentType(
                requireNonNullElse(declared.getContentType(), "application/octet-stream"))
            .setTimeCreated(new DateTime(millis, 0))
            .setUpdated(new DateTime(millis, 0));
    bucket(bucket).objects().put(declared.getName(), new Stored(metadata, content));
    return metadata;
  }

  private static String checked(String kind, @Nullable String declared, byte[] hash) {
    String actual = Base64.getEncoder().encodeToString(hash);
    if (declared != null && !declared.equals(actual)) {
      throw ServiceError.invalid(
          "Provided %s \"%s\" doesn't match calculated %s \"%s\"."
              .formatted(kind, declared, kind, actual));
    }
    return actual;
  }

  private Bucket bucket(String name) {
    Bucket bucket = buckets.get(name);
    if (bucket == null) {
      throw new ServiceError(404, "notFound", "The specified bucket does not exist.");
    }
    return bucket;
  }
}
