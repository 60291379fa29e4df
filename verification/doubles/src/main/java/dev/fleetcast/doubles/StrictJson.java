package dev.fleetcast.doubles;

import com.google.api.client.json.GenericJson;
import com.google.api.client.json.gson.GsonFactory;
import com.google.api.client.util.Data;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.Strictness;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads request bodies into Google's generated models, refusing whatever those do not declare. */
final class StrictJson {
  private static final GsonFactory FACTORY = GsonFactory.getDefaultInstance();
  private static final Gson SYNTAX = new GsonBuilder().setStrictness(Strictness.STRICT).create();
  private static final String FORMATS =
      "CSV|NEWLINE_DELIMITED_JSON|AVRO|PARQUET|ORC|DATASTORE_BACKUP|GOOGLE_SHEETS|ICEBERG|BIGTABLE|DELTA_LAKE";

  /** The models hold enums as plain strings. Keys are a field, or a model and its field. */
  private static final Map<String, String> ENUMS =
      Map.ofEntries(
          Map.entry("createDisposition", "CREATE_IF_NEEDED|CREATE_NEVER"),
          Map.entry(
              "writeDisposition", "WRITE_APPEND|WRITE_EMPTY|WRITE_TRUNCATE|WRITE_TRUNCATE_DATA"),
          Map.entry("schemaUpdateOptions", "ALLOW_FIELD_ADDITION|ALLOW_FIELD_RELAXATION"),
          Map.entry("sourceFormat", FORMATS),
          Map.entry("priority", "INTERACTIVE|BATCH"),
          Map.entry("parameterMode", "(?i)NAMED|POSITIONAL"),
          Map.entry("jobCreationMode", "JOB_CREATION_(MODE_UNSPECIFIED|REQUIRED|OPTIONAL)"),
          Map.entry("decimalTargetTypes", "NUMERIC|BIGNUMERIC|STRING"),
          Map.entry("storageBillingModel", "LOGICAL|PHYSICAL"),
          Map.entry(
              "specialGroup", "projectOwners|projectReaders|projectWriters|allAuthenticatedUsers"),
          Map.entry("Access.role", "OWNER|WRITER|READER|(.+/)?roles/.+"),
          Map.entry("StorageObject.storageClass", "STANDARD|NEARLINE|COLDLINE|ARCHIVE"),
          Map.entry("BigLakeConfiguration.fileFormat", "PARQUET"),
          Map.entry("BigLakeConfiguration.tableFormat", "ICEBERG"),
          Map.entry("TimePartitioning.type", "HOUR|DAY|MONTH|YEAR"),
          Map.entry("TableFieldSchema.mode", "(?i)NULLABLE|REQUIRED|REPEATED"));

  private StrictJson() {}

  static JsonElement tree(String json) {
    try {
      return ServiceError.required(SYNTAX.fromJson(json, JsonElement.class), "body");
    } catch (JsonParseException e) {
      throw malformed(e.getMessage());
    }
  }

  static <T extends GenericJson> T parse(String json, Class<T> type) {
    try {
      T model = FACTORY.fromString(tree(json).toString(), type);
      check("", "", model);
      return model;
    } catch (IOException | IllegalArgumentException e) {
      throw malformed(e.getMessage());
    }
  }

  static String write(Object model) {
    try {
      return FACTORY.toString(model);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A JSON merge patch: objects merge, nulls delete and everything else replaces. */
  static JsonElement merge(@Nullable JsonElement target, JsonElement patch) {
    if (!patch.isJsonObject()) {
      return patch;
    }
    JsonObject merged = target instanceof JsonObject object ? object : new JsonObject();
    for (var entry : patch.getAsJsonObject().entrySet()) {
      if (entry.getValue().isJsonNull()) {
        merged.remove(entry.getKey());
      } else {
        merged.add(entry.getKey(), merge(merged.get(entry.getKey()), entry.getValue()));
      }
    }
    return merged;
  }

  private static void check(String owner, String field, Object value) {
    if (value instanceof GenericJson model) {
      String type = model.getClass().getSimpleName();
      if (!model.getUnknownKeys().isEmpty()) {
        throw malformed(
            "Unknown name \"%s\" at '%s': Cannot find field."
                .formatted(model.getUnknownKeys().keySet().iterator().next(), type));
      }
      for (var entry : List.copyOf(model.entrySet())) {
        // An explicit null is parsed as a sentinel, which the getters would hand out.
        if (Data.isNull(entry.getValue())) {
          model.set(entry.getKey(), null);
        } else {
          check(type, entry.getKey(), entry.getValue());
        }
      }
    } else if (value instanceof List<?> list) {
      list.forEach(element -> check(owner, field, element));
    } else if (value instanceof String text) {
      String allowed = ENUMS.getOrDefault(owner + "." + field, ENUMS.get(field));
      if (allowed != null && !text.matches(allowed)) {
        throw ServiceError.invalid(
            "Invalid value for " + field + ": " + text + " is not a valid value");
      }
    }
  }

  private static ServiceError malformed(@Nullable String detail) {
    return ServiceError.invalid("Invalid JSON payload received. " + detail);
  }
}
